// The parts of a URL.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tidepool::detail {

struct HostPort {
  std::string host{};  ///< A name or an IP address, with no brackets.
  std::uint16_t port = 0;

  /// Reads `HOST:PORT` or `[IPV6]:PORT`.
  static std::optional<HostPort> parse(std::string_view text);

  [[nodiscard]] std::string text() const;
  /// Whether the host is `localhost` or a loopback address. No name is looked up.
  [[nodiscard]] bool is_loopback() const;
  /// Where this machine reaches a server that listens here: `0.0.0.0` and `::` become loopback.
  [[nodiscard]] HostPort dialable() const;
};

/// For one segment of a path, or a name or value of a query.
std::string url_escaped(std::string_view text);
/// A `%` with no two hex digits after it stays as it is.
std::string url_unescaped(std::string_view text);

}  // namespace tidepool::detail
