// A dog that plays by itself until it has penned three sheep. An engine would draw where this prints.
#include <iostream>
#include <thread>

#include "herd.hpp"

int main(int argc, char** argv) {
  const Game game;
  auto client = tp::Client::connect(
      game.schema,
      {.address = argc > 1 ? argv[1] : "127.0.0.1:7777", .name = "Fly", .delivery = tp::Delivery::on_render_time});
  if (!client) {
    std::cerr << client.error().message << '\n';
    return 2;
  }

  const auto came = client->on_activate({}, [](tp::ActorView actor) { std::cout << "show " << actor.asset() << '\n'; });
  const auto went = client->on_remove(game.sheep, [](tp::ActorView /*sheep*/, tp::Cause why) {
    if (why == kPenned) std::cout << "one is in\n";
  });
  const auto cheer = client->on_event(game.caught, [&](const Catch& made) {
    if (const auto dog = client->find(made.dog)) std::cout << "good dog, " << dog->name() << '\n';
  });
  const auto board = client->on_list(
      game.latest, {.received = [](const tp::Event& list) { std::cout << list.size << " on the board\n"; }});
  const auto score = client->on_change(game.penned, [&](tp::PlayerView player, int /*was*/, int now) {
    if (player.id() == client->player_id() && now >= 3) client->disconnect();
  });

  while (client->state() != tp::ConnectionState::disconnected) {
    client->poll(tp::steady_now());
    herd(game, *client);
    std::this_thread::sleep_for(std::chrono::milliseconds(16));
  }
  std::cout << client->disconnect_reason()->message << '\n';
  return client->disconnect_reason()->reason == tp::DisconnectReason::left ? 0 : 1;
}
