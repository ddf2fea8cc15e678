// A leaf for behaviour trees: run from the nearest dog. It fails if none is near.
#pragma once

#include "game.hpp"
#include "tidepool/leaves.hpp"
#include "tidepool/queries.hpp"

struct Shy {
  tp::Field<float> fear;
  tp::Field<tp::PlayerId> driver;
  float distance = 5, speed = 4;

  void read(tp::LeafParameters& given) {
    given.read("distance", distance, {.min = 0});
    given.read("speed", speed, {.min = 0});
  }

  tp::Status tick(tp::Agent& agent) const {
    const tp::Actor sheep = agent.actor();
    const tp::Queries& queries = agent.world().queries();
    // A frightened sheep minds a dog from twice as far.
    const float reach = distance * (1 + sheep.get(fear));
    const auto dog = queries.nearest(sheep.position(), reach, {.layers = *queries.layer("dogs")});
    if (!dog) return tp::Status::failure;
    sheep.set(driver, dog->owner());
    agent.move_to(sheep.position() + normalized(sheep.position() - dog->position()) * reach, {.speed = speed});
    return tp::Status::running;
  }
};
