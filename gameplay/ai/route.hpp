// One AI's path through a level, and how far along it has got.
#pragma once

#include <array>

#include "gameplay/ai/plane.hpp"
#include "tidepool/agent.hpp"
#include "tidepool/navigator.hpp"

namespace tidepool::detail {

class Route {
 public:
  using Corners = std::array<Vec3, 8>;

  /// Where the AI is, once its velocity has moved it. Unset until it first needs to know.
  [[nodiscard]] const std::optional<NavPoint>& place() const { return place_; }
  /// Forgets all that was known from where it was.
  void put_at(const std::optional<NavPoint>& place);

  /// Takes the answer to a search from `place()`.
  void take(Vec3 goal, const Corners& corners, const PathFound& found);
  void note_dead_end(Vec3 goal, Tick until);
  [[nodiscard]] bool is_dead_end(Vec3 goal, Tick now) const;

  /// Whether it is within `slack` of as near to the goal as it can get.
  [[nodiscard]] bool has_ended_at(Vec3 goal, float slack) const;
  /// Whether no new search is needed.
  [[nodiscard]] bool leads_to(Vec3 goal) const;
  /// Whether it is better than standing, while a search waits for its turn.
  [[nodiscard]] bool leads_toward(Vec3 goal) const;
  /// Metres.
  [[nodiscard]] float left() const;

  /// Toward the next corner, which it never passes within a tick, so that it cuts none. It must lead somewhere.
  [[nodiscard]] Vec3 next_step(float pace, float reach) const;
  /// `step` is what was tried, and `place` where that ended.
  void advance(Vec3 step, const NavPoint& place, bool crowded);

 private:
  struct DeadEnd {
    Vec3 goal{};
    Tick until = 0;
  };

  [[nodiscard]] bool is_past_corner(float slack, bool crowded) const;

  std::optional<NavPoint> place_{};
  Vec3 goal_{};
  Vec3 behind_{};     ///< The corner before the next.
  float beyond_ = 0;  ///< Metres from the next corner to the goal.
  std::uint8_t count_ = 0;
  std::uint8_t next_ = 0;
  std::uint8_t snags_ = 0;  ///< Steps that a wall has spoiled since the search.
  bool complete_ = false;
  Corners corners_{};
  /// Several, since a selector tries each of its failing branches again in every tick.
  std::array<DeadEnd, 4> dead_ends_{};
};

}  // namespace tidepool::detail
