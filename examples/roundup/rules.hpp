// What the server does, beyond what game.toml says.
#pragma once

#include "shy.hpp"
#include "tidepool/rules.hpp"

class RoundupRules : public tp::Rules {
 public:
  tp::Schema schema() const override { return game_.schema; }
  tp::Leaves leaves() override { return tp::Leaves().add("shy", Shy{game_.fear, game_.driver}); }

  void on_start(tp::World& world) override {
    flock_ = {.layers = *world.queries().layer("flock")};
    barking_ = world.on_event(game_.bark, [this, &world](tp::Player player, const Bark& /*bark*/) {
      if (const auto dog = player.pawn())
        world.queries().overlap(dog->position(), 10, flock_, [this](tp::Actor sheep) { sheep.set(game_.fear, 1); });
    });
  }

  void on_tick(tp::World& world) override {
    for (const tp::Actor sheep : world.actors(game_.sheep))
      sheep.set(game_.fear, sheep.get(game_.fear) - world.dt() / 2);  // It saturates at zero.
    for (const tp::Actor pen : world.actors(game_.pen))
      world.queries().overlap(pen.position(), 3, flock_, [&](tp::Actor sheep) { take_in(world, sheep); });
  }

 private:
  void take_in(tp::World& world, const tp::Actor& sheep) const {
    const Catch made{sheep.get(game_.driver), world.now()};
    if (const auto player = world.find(made.dog)) player->set(game_.penned, player->get(game_.penned) + 1);
    const auto latest = world.list(game_.latest);
    if (latest.size() == 5) latest.remove((*latest.begin()).id);
    (void)latest.add(made);
    (void)sheep.send(game_.caught, made);
    sheep.deactivate(kPenned);
  }

  Game game_;
  tp::QueryFilter flock_;
  tp::Subscription barking_;
};
