// How a dog plays: it gets behind the sheep that is nearest to the pen, and pushes.
#pragma once

#include <algorithm>

#include "game.hpp"
#include "tidepool/client.hpp"

inline void herd(const Game& game, tp::Client& client) {
  const auto dog = client.pawn();
  const auto flock = client.actors(game.sheep);
  if (!dog || flock.empty()) return;
  const auto from_pen = [](tp::ActorView sheep) { return length(sheep.render_transform().position); };
  const tp::Vec3 sheep = std::ranges::min(flock, {}, from_pen).render_transform().position;
  const tp::Vec3 way = sheep + normalized(sheep) * 3 - dog->render_transform().position;
  // The dog moves in this very frame: the client predicts it.
  const tp::Vec3 stick = way / std::max(length(way), 1.0F);
  (void)client.control(game.run, {stick.x, stick.y});
  // Over its rate this fails, and sends nothing.
  if (length(way) < 1) (void)client.send(game.bark, {});
}
