#include "server/host/admin/access.hpp"

#include <strings.h>

#include "common/net/crypto/admin_token.hpp"

namespace tidepool::detail {
namespace {

HttpResponse unauthorised(const std::string& why) {
  HttpResponse response = http_error(401, why);
  response.headers["WWW-Authenticate"] = "Bearer";
  return response;
}

}  // namespace

std::optional<HttpResponse> refusal_of(const HttpRequest& request, const std::string& token) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string given = request.header("authorization");
  if (strncasecmp(given.c_str(), kScheme.data(), kScheme.size()) != 0)
    return unauthorised("this call needs the admin token, as Authorization: Bearer TOKEN");
  if (!same_admin_token(given.substr(kScheme.size()), token)) return unauthorised("the admin token is wrong");
  return {};
}

}  // namespace tidepool::detail
