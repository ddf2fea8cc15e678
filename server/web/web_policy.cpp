#include "server/web/web_policy.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/asio/ip/address.hpp>

#include "common/base/text.hpp"

namespace tidepool::detail {
namespace {

constexpr std::size_t kMostReportedOrigins = 16;

/// The host and any port, in lower case. Empty unless it is `http://` or `https://` and those.
std::string authority_of(std::string_view origin) {
  const std::string lower = boost::to_lower_copy(std::string(origin), std::locale::classic());
  if (!lower.starts_with("http://") && !lower.starts_with("https://")) return {};
  const std::string rest = lower.substr(lower.find("//") + 2);
  return rest.find_first_of("/?#@ *") == std::string::npos ? rest : "";
}

bool names_loopback(std::string_view authority) {
  const bool bracketed = authority.starts_with('[');
  const std::string_view host =
      bracketed ? authority.substr(1, authority.find(']') - 1) : authority.substr(0, authority.find(':'));
  const std::optional<SocketAddress> address = read_ip_address(host);
  return address ? address->is_loopback() : host == "localhost";
}

std::string_view media_type_of(std::string_view path) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kByEnding{
      {{".html", "text/html; charset=utf-8"},
       {".js", "text/javascript"},
       {".mjs", "text/javascript"},
       {".css", "text/css"},
       {".wasm", "application/wasm"},
       {".json", "application/json"},
       {".svg", "image/svg+xml"},
       {".png", "image/png"}}};
  for (const auto& [ending, type] : kByEnding) {
    if (path.ends_with(ending)) return type;
  }
  return "application/octet-stream";
}

}  // namespace

std::optional<SocketAddress> read_ip_address(std::string_view text) {
  // An interface's name would be looked up.
  if (text.find_first_not_of("0123456789abcdefABCDEF.:") != std::string_view::npos) return {};
  boost::system::error_code error;
  const auto address = boost::asio::ip::make_address(std::string(text), error);
  if (error) return {};
  return address.is_v4() ? SocketAddress::ipv4(address.to_v4().to_bytes()) : SocketAddress{address.to_v6().to_bytes()};
}

Result<WebPolicy> WebPolicy::create(WebOptions options, bool loopback_only) {
  WebPolicy policy;
  for (std::string& origin : options.origins) {
    if (origin.ends_with('/')) origin.pop_back();
    boost::to_lower(origin, std::locale::classic());
    if (origin == "*" || !authority_of(origin).empty()) continue;
    return Error{ErrorCode::invalid_argument,
                 "the origin is " + quote(origin) + ", expected one such as https://play.example.com, or *"};
  }
  for (const std::string& proxy : options.proxies) {
    const std::optional<SocketAddress> address = read_ip_address(proxy);
    if (!address)
      return Error{ErrorCode::invalid_argument, "the proxy is " + quote(proxy) + ", expected an IP address"};
    policy.proxies_.push_back(*address);
  }
  policy.options_ = std::move(options);
  policy.loopback_only_ = loopback_only;
  return policy;
}

bool WebPolicy::admits(std::string_view origin, std::string_view host) {
  const auto listed = [&](std::string_view wanted) { return std::ranges::count(options_.origins, wanted) > 0; };
  const std::string authority = authority_of(origin);
  if (origin.empty() || listed("*") || listed(origin) || names_loopback(authority)) return true;
  // Any site can point its own name at loopback, so there a page of the same host proves nothing.
  if (!loopback_only_ && !authority.empty() && authority == authority_of("http://" + std::string(host))) return true;
  if (options_.on_refused_origin && refused_.size() < kMostReportedOrigins && refused_.emplace(origin).second)
    options_.on_refused_origin(std::string(origin));
  return false;
}

SocketAddress WebPolicy::client_of(SocketAddress peer, std::string_view forwarded_for) const {
  while (std::ranges::count(proxies_, peer.ip, &SocketAddress::ip) > 0) {
    const std::size_t comma = forwarded_for.rfind(',');
    const std::string last(forwarded_for.substr(comma + 1));
    const std::optional<SocketAddress> earlier = read_ip_address(boost::trim_copy(last, std::locale::classic()));
    if (!earlier) break;
    peer = *earlier;
    forwarded_for = forwarded_for.substr(0, comma == std::string_view::npos ? 0 : comma);
  }
  return peer;
}

std::optional<WebPolicy::File> WebPolicy::find_file(std::string_view target,
                                                    std::string_view accepted_encodings) const {
  std::string path(target.substr(0, target.find('?')));
  if (path.ends_with('/')) path += "index.html";
  const auto plain = options_.files.find(path), gzipped = options_.files.find(path + ".gz");
  if (plain == options_.files.end()) return {};
  const bool compresses = gzipped != options_.files.end() && accepted_encodings.find("gzip") != std::string_view::npos;
  return File{(compresses ? gzipped : plain)->second, media_type_of(path), compresses};
}

}  // namespace tidepool::detail
