// The `World` that a game's code holds, with the work that other threads have posted to it.
#pragma once

#include <mutex>

#include "tidepool/world.hpp"

namespace tidepool::detail {

/// It is never freed, so a thread that outlives its server can still call `post` and be refused. That costs about 80
/// bytes for each server that a process has made.
class WorldHandle : public World {
 public:
  using Work = std::function<void(World&)>;
  using World::World;

  static WorldHandle& create(WorldState& state);

  Result<void> add_posted(Work work);
  [[nodiscard]] std::vector<Work> take_posted();
  /// From now on `post` fails.
  void close();

 private:
  std::mutex mutex_;
  std::vector<Work> posted_;
  bool closed_ = false;
};

}  // namespace tidepool::detail
