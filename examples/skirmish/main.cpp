// Plays Skirmish for five minutes of virtual time, over a link with a round trip of 150 ms and 5% loss, and prints how
// well the client predicted. Usage: skirmish game.toml
#include <iostream>

#include "rules.hpp"
#include "tidepool/client.hpp"
#include "tidepool/memory_link.hpp"
#include "tidepool/server.hpp"

using namespace std::chrono_literals;

namespace {

/// Runs about the middle of the yard, and aims at the place where a drone is drawn. It takes the drones in turn.
void play(const Game& game, tp::Client& client, tp::Time now, std::size_t shots) {
  const auto pawn = client.pawn();
  const auto drones = client.actors(game.drone);
  if (!pawn || drones.empty()) return;
  const tp::Vec3 way = drones[shots % drones.size()].render_transform().position - pawn->render_transform().position;
  const float seconds = std::chrono::duration<float>(now).count();
  (void)client.control(game.stick, {std::cos(2 * seconds), std::sin(3 * seconds), {std::atan2(way.y, way.x)}});
  (void)client.control(game.fire, {.held = now > 3s});
  (void)client.control(game.lob, {.held = now > 3s});
}

}  // namespace

int main(int argc, char** argv) {
  auto config = tp::load_game(argc > 1 ? argv[1] : "game.toml");
  if (config) config->settings.seed = 1;
  SkirmishRules rules;
  tp::MemoryLink link(1);
  auto server = config ? tp::Server::create(*config, rules, link.listen()) : config.error();
  if (!server) {
    std::cerr << server.error().message << '\n';
    return 2;
  }
  const Game game;
  auto client = *tp::Client::connect(game.schema, link.dial({.delay = 75ms, .jitter = 30ms, .loss = 0.05}).transport,
                                     {.delivery = tp::Delivery::on_render_time});

  std::size_t shots = 0, hits = 0;
  const auto fired = client.on_event(game.shot, [&](const Shot& /*shot*/) { ++shots; });
  const auto landed = server->world().on_raise(
      game.shot, [&](tp::Player /*shooter*/, const Shot& shot) { hits += shot.victim ? 1U : 0U; });

  constexpr tp::Time kEnd = 5min, kFrame = tp::Time(1s) / 144, kTick = tp::Time(1s) / 30;
  for (tp::Time now{}, next_tick{}; now < kEnd + 1s; now += kFrame) {
    for (; next_tick <= now; next_tick += kTick) server->tick(next_tick);
    client.poll(now);
    if (now < kEnd) play(game, client, now, shots);
  }

  const tp::ClientStats stats = client.stats();
  std::cout << stats.corrections << " of " << stats.predicted_steps << " ticks were corrected\n"
            << hits << " of " << shots << " shots hit\n"
            << stats.withdrawals << " of " << stats.predictions << " grenades were withdrawn\n";
  const bool good =
      stats.corrections * 100 < stats.predicted_steps && hits * 100 >= shots * 99 && hits > 0 && hits <= shots;
  return good ? 0 : 1;
}
