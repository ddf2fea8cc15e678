#include "tidepool/client.hpp"

#include <iostream>
#include <thread>

#include "game.hpp"

int main(int argc, char** argv) {
  const Game game;
  auto client = tp::Client::connect(game.schema, {.address = argc > 1 ? argv[1] : "127.0.0.1:7777", .name = "Player"});
  if (!client) {
    std::cerr << client.error().message << '\n';
    return 1;
  }

  // A callback lasts as long as its subscription.
  auto appeared =
      client->on_activate(game.pawn, [](tp::ActorView pawn) { std::cout << "show " << pawn.asset() << '\n'; });
  auto went = client->on_remove(game.bullet, [&](tp::ActorView bullet, tp::Cause why) {
    std::cout << "bullet " << to_string(why) << " at x = " << bullet.transform().position.x << '\n';
    client->disconnect();
  });
  auto fired =
      client->on_change(game.ammo, [](tp::ActorView, int was, int now) { std::cout << was - now << " fired\n"; });
  auto ended = client->on_disconnect([](const tp::Disconnect& why) { std::cout << why.message << '\n'; });

  while (client->state() != tp::ConnectionState::disconnected) {
    client->poll(tp::steady_now());
    if (client->pawn()) (void)client->control(game.move, {.y = 1, .fire = true});
    std::this_thread::sleep_for(std::chrono::milliseconds(33));
  }
}
