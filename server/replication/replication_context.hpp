// What all of a server's `ClientReplicator`s share: the catalog, counters, and buffers that each uses in its turn.
#pragma once

#include <functional>

#include "server/replication/page.hpp"

namespace tidepool::detail {

struct ReplicationStats {
  std::uint64_t lost_packets = 0;
  std::uint64_t repairs = 0;
  std::uint64_t deferred_frames = 0;
  std::uint64_t dropped_events = 0;
};

/// Where a player is looking from, which decides the priority of pages.
struct Focus {
  Vec3 eye{};
  const Page* pawn_page = nullptr;  ///< The page that lists its pawn, or the actor that it follows.
};

struct ReplicationContext {
  const Catalog& catalog;
  Scratch& scratch;
  std::function<Focus(PlayerId)> focus_of;
  float view_reach = 0;        ///< The distance to the furthest cell that can be in view, in metres.
  bool reliable_tick = false;  ///< A match ends with this tick, so its packets are sent reliably.
  ReplicationStats stats{};
  std::vector<std::uint32_t> due{};  ///< The subscriptions of the current client that are still to be written.
  Bytes compaction_buffer{};

  [[nodiscard]] int tick_rate() const { return catalog.manifest().tick_rate; }
};

}  // namespace tidepool::detail
