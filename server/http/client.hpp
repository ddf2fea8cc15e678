// One blocking HTTP or HTTPS call.
#pragma once

#include <atomic>

#include "server/http/message.hpp"
#include "server/http/url.hpp"
#include "tidepool/result.hpp"
#include "tidepool/time.hpp"

namespace tidepool::detail {

struct HttpCall {
  HostPort server{};
  /// The server's certificate must then be for its host, and from an authority that the system trusts.
  bool tls = false;
  std::string method = "GET";
  std::string target = "/";  ///< The path and query, escaped.
  std::map<std::string, std::string> headers{};
  std::string body{};
  Time connect_timeout = std::chrono::seconds(3);
  Time answer_timeout = std::chrono::seconds(60);  ///< From connecting to the answer's last byte.
  std::size_t max_answer_mib = 256;
  const std::atomic<bool>* cancelled = nullptr;  ///< Another thread may set it, to make the call fail.
};

/// Any status is a success. Fails with `not_connected` if nothing was sent, and otherwise with `network`.
Result<HttpResponse> http_call(const HttpCall& call);

}  // namespace tidepool::detail
