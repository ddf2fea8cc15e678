// What the `ClientReplicator`s of one thread share: the catalog, counters, and buffers that each uses in its turn.
#pragma once

#include <functional>
#include <mutex>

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
  std::mutex* snapshot_mutex = nullptr;  ///< Set if other threads build packets too.
  Bytes snapshot_copy{};

  /// As `KeyedArray::snapshot`, which is all that building packets writes to a page.
  ByteView snapshot(KeyedArray& array, Tick key, Tick entered, Tick now) {
    if (snapshot_mutex == nullptr) return array.snapshot(key, entered, now, catalog, scratch);
    const std::scoped_lock lock(*snapshot_mutex);
    const ByteView bytes = array.snapshot(key, entered, now, catalog, scratch);
    snapshot_copy.assign(bytes.begin(), bytes.end());
    return snapshot_copy;
  }
  [[nodiscard]] int tick_rate() const { return catalog.manifest().tick_rate; }
};

}  // namespace tidepool::detail
