#include "server/launcher/admin/access.hpp"

#include <arpa/inet.h>
#include <strings.h>

#include <algorithm>
#include <array>

#include "common/seal/admin_token.hpp"

namespace tidepool::detail {
namespace {

bool is_loopback_address(const std::string& text) {
  constexpr std::uint8_t kLoopbackNet = 127;
  std::array<std::uint8_t, 4> four{};
  if (inet_pton(AF_INET, text.c_str(), four.data()) == 1) return four[0] == kLoopbackNet;
  in6_addr six{};
  if (inet_pton(AF_INET6, text.c_str(), &six) != 1) return false;
  return IN6_IS_ADDR_LOOPBACK(&six) || (IN6_IS_ADDR_V4MAPPED(&six) && six.s6_addr[12] == kLoopbackNet);
}

/// A page whose name has been pointed at loopback comes with that name, and a proxy says that it is one.
bool is_from_this_machine(const HttpRequest& request) {
  const auto has = [&](const char* name) { return request.headers.contains(name); };
  return is_loopback_address(request.peer) && is_loopback_host(request.header("host")) &&
         std::ranges::none_of(std::array{"forwarded", "x-forwarded-for", "x-real-ip"}, has);
}

bool is_from_another_site(const HttpRequest& request, Access access) {
  const std::string site = request.header("sec-fetch-site"), origin = request.header("origin");
  if (site == "same-origin" || site == "none") return false;
  if (!site.empty()) return access != Access::page || request.header("sec-fetch-dest") != "document";
  // Browsers say no more than this to an address that is neither local nor HTTPS.
  const std::string host = request.header("host");
  return !origin.empty() && origin != "http://" + host && origin != "https://" + host;
}

HttpResponse unauthorised(const std::string& why) {
  HttpResponse response = http_error(401, why);
  response.headers["WWW-Authenticate"] = "Bearer";
  return response;
}

}  // namespace

bool is_loopback_host(std::string_view host) {
  const bool bracketed = host.starts_with('[');
  const std::size_t end = host.find(bracketed ? ']' : ':');
  const std::string name(bracketed ? host.substr(1, end - 1) : host.substr(0, end));
  return strcasecmp(name.c_str(), "localhost") == 0 || is_loopback_address(name);
}

std::optional<HttpResponse> refusal_of(const HttpRequest& request, Access access, const std::string& token) {
  if (is_from_another_site(request, access)) return http_error(403, "another site's page may not call this server");
  if (access == Access::health) return {};
  const std::string given = request.header("authorization");
  if (given.empty() && access != Access::change && is_from_this_machine(request)) return {};
  if (token.empty())
    return unauthorised("this call needs a token, and the server has none: give it --admin-token-file");
  constexpr std::string_view kScheme = "Bearer ";
  if (strncasecmp(given.c_str(), kScheme.data(), kScheme.size()) != 0)
    return unauthorised("this call needs the admin token, as Authorization: Bearer TOKEN");
  if (!same_admin_token(given.substr(kScheme.size()), token)) return unauthorised("the admin token is wrong");
  return {};
}

}  // namespace tidepool::detail
