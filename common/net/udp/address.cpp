#include "common/net/udp/address.hpp"

#include <array>
#include <charconv>

namespace tidepool::detail {
namespace {

Error malformed(std::string_view text, std::string_view expected) {
  return {ErrorCode::invalid_argument,
          "the address is \"" + std::string(text) + "\", expected " + std::string(expected)};
}

}  // namespace

Result<ENetAddress> resolve_address(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == 0 || colon == std::string_view::npos) return malformed(text, "HOST:PORT, such as 127.0.0.1:7777");
  if (colon != text.rfind(':')) return malformed(text, "HOST:PORT with one colon (IPv6 is not supported)");

  ENetAddress address{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, address.port);
  if (error != std::errc{} || stop != end) return malformed(text, "a port from 0 to 65535 after the colon");

  std::string host(text.substr(0, colon));
  // It is loopback by RFC 6761, even on a machine that has no hosts file.
  if (host == "localhost") host = "127.0.0.1";
  if (host.find_first_not_of("0123456789.") == std::string::npos) {
    if (enet_address_set_host_ip(&address, host.c_str()) != 0)
      return malformed(text, "four numbers from 0 to 255, or a name, before the colon");
  } else if (enet_address_set_host(&address, host.c_str()) != 0) {
    return Error{ErrorCode::network, "unknown host \"" + host + "\": no IPv4 address was found for it"};
  }
  return address;
}

std::string format_address(const ENetAddress& address) {
  std::array<char, sizeof "255.255.255.255"> host{};
  enet_address_get_host_ip(&address, host.data(), host.size());
  return std::string(host.data()) + ":" + std::to_string(address.port);
}

}  // namespace tidepool::detail
