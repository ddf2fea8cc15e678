// An HTTP server on threads of its own, on which no client can spend more than a bounded time or memory.
#pragma once

#include <functional>
#include <memory>

#include "server/http/message.hpp"
#include "server/http/url.hpp"
#include "tidepool/result.hpp"
#include "tidepool/time.hpp"

namespace tidepool::detail {

class HttpService {
 public:
  static constexpr std::size_t kThreads = 16;
  /// Requests that have a thread or are waiting for one. The next gets 503.
  static constexpr std::size_t kMostCalls = 64;
  /// Connections that are waiting for their client. The next closes the oldest, so idle ones keep nobody out.
  static constexpr std::size_t kMostConnections = 128;
  /// For a request's head, and again for its body.
  static constexpr std::uint32_t kMaxRequestBytes = 32 << 10;
  /// For a request to come whole, and again for its answer to be taken.
  static constexpr Time kPatience = std::chrono::seconds(3);

  struct Handlers {
    /// Sees each request first, on the thread that serves every socket, so it must not wait. It may be unset.
    std::function<std::optional<HttpResponse>(const HttpRequest&)> at_once{};
    /// Answers what `at_once` did not. It may wait, and is called on many threads at once.
    std::function<HttpResponse(const HttpRequest&)> on_worker{};
  };

  explicit HttpService(Handlers handlers);
  /// Waits for the handlers that are running, and for no client.
  ~HttpService();

  /// Call it once. Returns the IP address and the port that were bound. Fails with `network`.
  Result<HostPort> listen(const HostPort& address);

 private:
  class Connection;
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace tidepool::detail
