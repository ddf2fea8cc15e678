// An HTTP server on threads of its own, on which no client can spend more than a bounded time or memory.
#pragma once

#include <functional>
#include <memory>

#include "server/launcher/admin/http.hpp"
#include "tidepool/result.hpp"
#include "tidepool/time.hpp"

namespace tidepool::detail {

class HttpService {
 public:
  static constexpr std::size_t kThreads = 16;
  /// Beyond this many connections, new ones wait in the kernel.
  static constexpr std::ptrdiff_t kMostConnections = 64;
  static constexpr std::size_t kMaxRequestBytes = 32 << 10;
  /// For a request to come whole, and again for its answer to be taken.
  static constexpr Time kPatience = std::chrono::seconds(3);

  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  /// `handler` is called on many threads at once.
  explicit HttpService(Handler handler);
  /// Waits for the handlers that are running, and for no client.
  ~HttpService();

  /// Once. Gives the port. Fails with `invalid_argument` or `network`.
  Result<std::uint16_t> listen(const std::string& address);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace tidepool::detail
