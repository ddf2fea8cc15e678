// The stock arena, played by the stock bots over the in-memory link, in virtual time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tidepool/memory_link.hpp"

namespace tidepool::bench {

struct ArenaRunOptions {
  int bots = 8;
  int warm_up_seconds = 10;  ///< From the server's start. The bots join in it.
  int matches = 2;           ///< Whole ones that are counted, after the rest of the one that has begun.
  std::uint64_t seed = 1;
  LinkFaults faults{};
};

/// What happened after the warm-up.
struct ArenaRun {
  std::size_t allocations = 0;  ///< Inside `Server::tick`.
  std::size_t warm_up_allocations = 0;
  std::size_t ticks = 0;
  std::size_t kills = 0;  ///< By bots.
  std::size_t bots_at_end = 0;
};

ArenaRun run_arena(const ArenaRunOptions& options);

}  // namespace tidepool::bench
