// How an AI gets anywhere. Leaves only say where they want to be, and this turns that into a velocity: along a straight
// line in an open field, and along a path in a level that has a navigator.
#pragma once

#include "gameplay/ai/crowd.hpp"
#include "gameplay/ai/path_queue.hpp"

namespace tidepool::detail {

class Steering {
 public:
  explicit Steering(WorldState& world) : world_(world), terrain_(Terrain::of(world)), paths_(world) {}

  /// For so many AI at once.
  void reserve(std::size_t count) {
    crowd_.reserve(count);
    paths_.reserve(count);
  }
  /// Before any AI thinks.
  void start_tick();
  void end_match();

  [[nodiscard]] bool sees(const AiState& mind, Vec3 point) const;
  /// Near enough seen from above, and in a level also in sight and not far above or below.
  [[nodiscard]] bool can_reach(const AiState& mind, Vec3 point, float reach) const;
  /// As `Agent::move_to`. Fills in the mind's wish if there is a way left to go.
  Status plan(AiState& mind, Vec3 goal, const MoveToOptions& options);
  /// Once a tick for each living AI: sets the velocity for the wish, or stops what an earlier wish set going.
  /// One that is not `free` is in the way of others, and does not make room.
  void steer(AiState& mind, bool free);
  /// Moves it for a tick by the velocity that the rules gave it, as far as the level lets it. False in an open field.
  bool move_pushed(AiState& mind) const;
  /// For one that is in nobody's way.
  static void halt(AiState& mind);

 private:
  /// Makes sure that the route's place is where the actor is. False if it is nowhere near the navmesh.
  bool find_footing(AiState& mind) const;
  Status plan_path(AiState& mind, Vec3 goal, float slack);
  /// Fills in what the body wants, and gives the step that the crowd allows.
  Vec3 choose_step(AiState& mind, float pace, CrowdBody& body) const;
  void keep_line(AiState& mind, float speed) const;
  /// To have gone `step` in the next tick. It faces along `heading`, the step that it wanted, unless that is zero.
  void step_by(AiState& mind, Vec3 step, Vec3 heading) const;
  void step_on_ground(AiState& mind, Vec3 step, Vec3 heading) const;
  [[nodiscard]] Vec3 stance_at(const AiState& mind, const NavPoint& place) const;

  WorldState& world_;
  Terrain terrain_;
  PathQueue paths_;
  Crowd crowd_;
};

}  // namespace tidepool::detail
