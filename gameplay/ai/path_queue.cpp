#include "gameplay/ai/path_queue.hpp"

#include "common/base/reserve.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

void PathQueue::serve(const Terrain& terrain) {
  credit_ = std::min<std::int64_t>(credit_, 0) + std::max(terrain.config().search_budget, 1U);
  while (credit_ > 0 && !waiting_.empty()) {
    const auto [mind, id] = waiting_.front();
    waiting_.pop_front();
    if (mind->id != id) continue;
    mind->awaits_path = false;
    // For what it wants by now.
    const bool wanted = mind->wish.options.speed > 0 && mind->route.place();
    if (wanted && !mind->route.leads_to(mind->wish.goal)) search(terrain, mind->route, mind->wish.goal);
  }
}

void PathQueue::ask(const Terrain& terrain, AiState& mind, Vec3 goal) {
  if (credit_ > 0) {
    search(terrain, mind.route, goal);
  } else if (!std::exchange(mind.awaits_path, true)) {
    waiting_.push_back({&mind, mind.id});
  }
}

void PathQueue::reserve(std::size_t count) { waiting_.reserve(count); }

void PathQueue::clear() {
  waiting_.clear();
  credit_ = 0;
}

void PathQueue::search(const Terrain& terrain, Route& route, Vec3 goal) {
  // Finding the goal's place costs about as much as looking at this many polygons.
  constexpr std::int64_t kWorkToLocate = 8;
  constexpr double kSecondsToBelieve = 1;
  Route::Corners corners;
  PathFound found;
  if (const auto end = terrain.place_for(goal)) found = terrain.navigator()->find_path(*route.place(), *end, corners);
  credit_ -= kWorkToLocate + found.work;
  if (found.end == PathEnd::no_way || found.corners == 0) {
    route.note_dead_end(goal, world_.tick() + world_.to_ticks(kSecondsToBelieve));
  } else {
    route.take(goal, corners, found);
  }
}

}  // namespace tidepool::detail
