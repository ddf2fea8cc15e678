// Decides which requests to connect get a listener's slots, so that idle connections cannot hold them all.
#pragma once

#include <array>
#include <bit>
#include <vector>

#include "common/platform/socket_address.hpp"
#include "tidepool/transport.hpp"

namespace tidepool::detail {

/// A pending connection is safe for this long from eviction by an address that has about as many pending.
inline constexpr Time kPendingGrace = std::chrono::seconds(2);

/// Addresses are counted in hash buckets, so that a request costs two passes over the slots and no allocation.
inline constexpr int kAddressBucketBits = 10;
inline std::size_t address_bucket(const SocketAddress& address) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(address.subscriber().ip);
  return static_cast<std::size_t>((halves[0] ^ halves[1]) * 0x9e3779b97f4a7c15U >> (64 - kAddressBucketBits));
}

template <class Connection>
struct ConnectDecision {
  bool accept = true;
  Connection* evict = nullptr;  ///< One that must end first, or null.
};

/// Decides one request to connect, by the limits in `options`. A free slot is null. A connection has `remote()`,
/// `pending()` and `since`.
template <class Pointer, class Connection = typename Pointer::element_type>
ConnectDecision<Connection> decide_connect(const std::vector<Pointer>& slots, const SocketAddress& from,
                                           const TransportOptions& options, Time now) {
  const SocketAddress subscriber = from.subscriber();
  std::array<std::uint16_t, 1U << kAddressBucketBits> held{};
  std::size_t own = 0, own_pending = 0;
  bool has_free = false;
  for (const auto& connection : slots) {
    has_free |= connection == nullptr;
    if (connection == nullptr) continue;
    const std::size_t same = connection->remote().subscriber() == subscriber ? 1 : 0;
    own += same;
    if (!connection->pending()) continue;
    ++held[address_bucket(connection->remote())];
    own_pending += same;
  }
  const auto reached = [](std::size_t count, std::size_t limit) { return limit != 0 && count >= limit; };
  if (reached(own, options.max_peers_per_address) || reached(own_pending, options.max_pending_per_address))
    return {.accept = false};
  if (has_free || options.max_pending_per_address == 0) return {.accept = has_free};

  // The address that has most pending connections loses its oldest.
  const auto rank = [&](const Connection& connection) {
    return std::pair(held[address_bucket(connection.remote())], now - connection.since);
  };
  Connection* chosen = nullptr;
  for (const auto& connection : slots) {
    const auto [count, age] = rank(*connection);
    if (!connection->pending() || (count <= own_pending + 1 && age < kPendingGrace)) continue;
    if (chosen == nullptr || rank(*connection) > rank(*chosen)) chosen = connection.get();
  }
  return {chosen != nullptr, chosen};
}

}  // namespace tidepool::detail
