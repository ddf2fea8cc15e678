// What has happened in a fight, waiting for the game's hooks to hear of it.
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
    constexpr std::size_t kUsualNews = 256;
    queue_.reserve(kUsualNews);
  }

  template <class Kind>
  Subscription listen(std::function<void(const Kind&)> callback) {
    if (!callback) return {};
    return std::get<Listeners<Kind>>(listeners_).add(0, std::move(callback));
  }

  template <class Kind>
  void tell(const Kind& news) {
    if (std::get<Listeners<Kind>>(listeners_).empty() || told_ == Combat::kMaxNewsPerTick) return;
    ++told_;
    queue_.push_back(news);
  }

  /// Until nothing is queued, here or in the world.
  void deliver(WorldState& world);
  void forget() { queue_.clear(); }
  void finish_tick() { told_ = 0; }

 private:
  template <class... Kinds>
  struct Of {
    using Any = std::variant<std::monostate, Kinds...>;
    using Heard = std::tuple<Listeners<Kinds>...>;
  };
  using All = Of<Shot, Hit, Damage, Death, PawnSpawn>;

  Ring<All::Any> queue_;
  All::Heard listeners_;
  std::size_t told_ = 0;
};

}  // namespace tidepool::detail
