// Queues shots, hits, damage, deaths and spawns until the game's hooks can be called.
#pragma once

#include <variant>

#include "common/base/listeners.hpp"
#include "common/base/reserve.hpp"
#include "server/world/world_state.hpp"
#include "tidepool/combat.hpp"

namespace tidepool::detail {

class CombatEvents {
 public:
  struct Shot {
    Actor shooter;
    Actor projectile;
  };
  struct PawnSpawn {
    Player player;
    Actor pawn;
  };

  CombatEvents() {
    constexpr std::size_t kUsualEvents = 256;
    queue_.reserve(kUsualEvents);
  }

  template <class Kind>
  Subscription listen(std::function<void(const Kind&)> callback) {
    if (!callback) return {};
    return std::get<Listeners<Kind>>(listeners_).add(0, std::move(callback));
  }

  template <class Kind>
  void push(const Kind& event) {
    if (std::get<Listeners<Kind>>(listeners_).empty() || pushed_ == Combat::kMaxNewsPerTick) return;
    ++pushed_;
    queue_.push_back(event);
  }

  /// Calls the hooks, and the world's observers, until neither has anything queued.
  void deliver(WorldState& world);
  void clear() { queue_.clear(); }
  void finish_tick() { pushed_ = 0; }

 private:
  template <class... Kinds>
  struct Of {
    using Any = std::variant<std::monostate, Kinds...>;
    using ListenerSets = std::tuple<Listeners<Kinds>...>;
  };
  using All = Of<Shot, Hit, Damage, Death, PawnSpawn>;

  Ring<All::Any> queue_;
  All::ListenerSets listeners_;
  std::size_t pushed_ = 0;
};

}  // namespace tidepool::detail
