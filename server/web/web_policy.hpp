// What the web port makes of a request's headers: which pages may connect, whose request it is, and which file it gets.
#pragma once

#include <set>

#include "common/platform/socket_address.hpp"
#include "tidepool/websocket.hpp"

namespace tidepool::detail {

class WebPolicy {
 public:
  struct File {
    std::string_view bytes{}, type{};
    bool gzipped = false;
  };

  /// Fails with `invalid_argument` for an origin or a proxy's address that is malformed.
  static Result<WebPolicy> create(WebOptions options, bool loopback_only);

  /// `origin` is empty for a client that is no browser, which could claim any.
  bool admits(std::string_view origin, std::string_view host);
  /// `forwarded_for` counts only from a proxy, and only the part of it that proxies have added.
  [[nodiscard]] SocketAddress client_of(SocketAddress peer, std::string_view forwarded_for) const;
  /// It lasts as long as the policy.
  [[nodiscard]] std::optional<File> find_file(std::string_view target, std::string_view accepted_encodings) const;

 private:
  WebOptions options_;
  bool loopback_only_ = false;
  std::vector<SocketAddress> proxies_;
  std::set<std::string> refused_;
};

/// An IPv4 or IPv6 address with no port. It never looks up a name.
std::optional<SocketAddress> read_ip_address(std::string_view text);

}  // namespace tidepool::detail
