// Shares each tick's budget for path searches among AI: first come, first served.
#pragma once

#include "common/base/ring.hpp"
#include "gameplay/ai/ai_state.hpp"
#include "gameplay/ai/terrain.hpp"

namespace tidepool::detail {

class PathQueue {
 public:
  explicit PathQueue(const WorldState& world) : world_(world) {}

  /// Once a tick, before any AI thinks: searches for those that wait, while the budget lasts.
  void serve(const Terrain& terrain);
  /// Searches at once if it can, and else queues the mind. Its route must have a place.
  void ask(const Terrain& terrain, AiState& mind, Vec3 goal);
  void clear();
  void reserve(std::size_t count);

 private:
  /// A mind's block outlives it, and may have gone to another.
  struct Waiting {
    AiState* mind = nullptr;
    ActorId id{};
  };

  void search(const Terrain& terrain, Route& route, Vec3 goal);

  const WorldState& world_;
  Ring<Waiting> waiting_;
  std::int64_t credit_ = 0;  ///< A search is never cut short, so what it overspends comes out of the next ticks.
};

}  // namespace tidepool::detail
