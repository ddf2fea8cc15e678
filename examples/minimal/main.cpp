// The least that a client is: it joins any game, and prints what comes and goes for three seconds.
#include <iostream>
#include <thread>

#include "tidepool/client.hpp"

int main(int argc, char** argv) {
  using namespace std::chrono_literals;
  auto client = tp::Client::connect({}, {.address = argc > 1 ? argv[1] : "127.0.0.1:7777", .name = "minimal"});
  if (!client) {
    std::cerr << client.error().message << '\n';
    return 2;
  }

  // A null pool means every pool. A callback lasts as long as its subscription.
  const auto appeared = client->on_activate({}, [](tp::ActorView actor) {
    const tp::Vec3 place = actor.transform().position;
    std::cout << "+ " << actor.pool_name() << " at " << place.x << ", " << place.y << '\n';
  });
  const auto went = client->on_remove({}, [](tp::ActorView actor, tp::Cause why) {
    std::cout << "- " << actor.pool_name() << ": " << to_string(why) << '\n';
  });

  for (int frame = 0; client->state() != tp::ConnectionState::disconnected;) {
    client->poll(tp::steady_now());
    if (client->state() == tp::ConnectionState::joined && ++frame == 180) client->disconnect();
    std::this_thread::sleep_for(16ms);
  }
  std::cout << client->disconnect_reason()->message << '\n';
  return client->disconnect_reason()->reason == tp::DisconnectReason::left ? 0 : 1;
}
