// An HTTP request and response, as plain structs that do not depend on Boost.Beast.
#pragma once

#include <map>
#include <string>

namespace tidepool::detail {

struct HttpRequest {
  std::string method{};
  std::string path{};
  std::map<std::string, std::string> query{};
  std::map<std::string, std::string> headers{};  ///< By their names in lower case. Repeats are joined with commas.
  std::string body{};
  std::string peer{};  ///< An IP address.

  /// Empty if there is none.
  [[nodiscard]] std::string header(const std::string& name) const {
    const auto found = headers.find(name);
    return found != headers.end() ? found->second : std::string();
  }
};

struct HttpResponse {
  int status = 200;
  std::string body{};
  std::string type = "application/json";
  std::map<std::string, std::string> headers{};
};

}  // namespace tidepool::detail
