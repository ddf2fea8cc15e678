#include "common/net/udp/connection_limiter.hpp"

#include <array>

namespace tidepool::detail {
namespace {

/// Addresses are counted in hash buckets, so that a request costs two passes over the slots and no allocation.
constexpr int kAddressBucketBits = 10;
std::size_t address_bucket(const PeerSlot& slot) {
  return slot.peer->address.host * 0x9e3779b1U >> (32 - kAddressBucketBits);
}

bool is_pending(const PeerSlot& slot) {
  return slot.peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT || slot.phase == PeerSlot::Phase::closing ||
         (slot.phase == PeerSlot::Phase::open && !slot.spoke);
}

Time pending_since(const PeerSlot& slot, Time now) {
  if (slot.phase == PeerSlot::Phase::open) return slot.opened;
  const bool watched = slot.phase == PeerSlot::Phase::half_open && slot.connect_id == slot.peer->connectID;
  return watched || slot.phase == PeerSlot::Phase::closing ? slot.since : now;
}

}  // namespace

ConnectDecision decide_connect(std::span<PeerSlot> slots, const ENetAddress& from, enet_uint32 connect_id,
                               std::size_t per_address, Time now) {
  std::array<std::uint16_t, 1U << kAddressBucketBits> held{};
  std::size_t own = 0;
  bool has_free = false;
  for (const PeerSlot& slot : slots) {
    const ENetPeer& peer = *slot.peer;
    if (peer.state == ENET_PEER_STATE_DISCONNECTED) {
      has_free = true;
      continue;
    }
    const bool same_host = peer.address.host == from.host;
    if (same_host && peer.address.port == from.port && peer.connectID == connect_id) return {.accept = false};
    if (!is_pending(slot)) continue;
    ++held[address_bucket(slot)];
    own += same_host ? 1 : 0;
  }
  if (own >= per_address) return {.accept = false};
  if (has_free) return {};

  // The address that has most pending connections loses its oldest.
  const auto rank = [&](const PeerSlot& slot) {
    return std::pair(held[address_bucket(slot)], now - pending_since(slot, now));
  };
  PeerSlot* chosen = nullptr;
  for (PeerSlot& slot : slots) {
    if (!is_pending(slot) || (rank(slot).first <= own + 1 && rank(slot).second < kPendingGrace)) continue;
    if (chosen == nullptr || rank(slot) > rank(*chosen)) chosen = &slot;
  }
  return {chosen != nullptr, chosen};
}

}  // namespace tidepool::detail
