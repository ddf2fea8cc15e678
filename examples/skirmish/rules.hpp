// Skirmish's server: a system that flies the drones, and rules that turn a rifle's shots into damage.
#pragma once

#include <iostream>
#include <map>

#include "game.hpp"
#include "tidepool/rules.hpp"

/// Keeps a few drones circling the yard. Each turns back now and then.
class Swarm : public tp::System {
 public:
  explicit Swarm(tp::PoolId pool) : pool_(pool) {}

  void on_match_start(tp::World& world) override {
    for (int count = 0; count < kDrones; ++count) launch(world);
  }
  void on_activate(tp::World& world, tp::Actor actor) override {
    if (actor.pool() == pool_) speeds_[actor.id()] = world.random().between(3, 8);
  }
  void on_deactivate(tp::World& world, tp::Actor actor) override {
    if (speeds_.erase(actor.id()) > 0 && actor.cause() == tp::Cause::killed) launch(world);
  }
  void on_tick(tp::World& world) override {
    for (auto& [id, speed] : speeds_) {
      if (world.random().chance(world.dt() / 2)) speed = -speed;
      if (const auto drone = world.find(id))
        drone->set_velocity(normalized(cross({0, 0, 1}, drone->position())) * speed);
    }
  }

 private:
  static constexpr int kDrones = 6;

  void launch(tp::World& world) const {
    const tp::Quat bearing = tp::Quat::from_yaw(world.random().between(-tp::kPi, tp::kPi));
    (void)world.activate(pool_, {.transform = {.position = rotate(bearing, {world.random().between(14, 20), 0, 0})}});
  }

  tp::PoolId pool_;
  std::map<tp::ActorId, float> speeds_;  ///< Metres a second, anticlockwise.
};

class SkirmishRules : public tp::Rules {
 public:
  [[nodiscard]] tp::Schema schema() const override { return game_.schema; }

  void on_start(tp::World& world) override {
    const auto added = world.add_system(swarm_, {.name = "swarm", .phase = tp::Phase::after_rules, .after = "ai"});
    if (!added) std::cerr << added.error().message << '\n';
    shots_ = world.on_raise(game_.shot, [&world](tp::Player shooter, const Shot& shot) {
      world.combat().damage(shot.victim, 25, {.by = {.player = shooter.id()}});
    });
  }

 private:
  Game game_;
  Swarm swarm_{game_.drone};
  tp::Subscription shots_;
};
