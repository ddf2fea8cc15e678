// Writes a release's recordings, key and token into its folder, which must hold game/game.toml.
#include <iostream>

#include "tests/release/transcript.hpp"
#include "tests/support/rig.hpp"
#include "tidepool/levels.hpp"
#include "tools/shared/random_input.hpp"
#include "tools/soak/model/workload.hpp"

namespace tidepool::testing {
namespace {

constexpr int kSteps = 200;

void play_at_random(Client& client, Random& random, int step) {
  if (client.state() != ConnectionState::joined) return;
  const InputDesc& input = client.manifest()->inputs.front();
  (void)client.send(input, apps::random_values(input.members, client, random));
  for (const EventDesc& event : client.manifest()->events) {
    if (event.sender == Sender::client && step % 20 == 0)
      (void)client.send(event, apps::random_values(event.members, client, random));
  }
}

struct Toast {
  std::string text{};
};

/// With loss, a view that moves, a rebuilt pool and a change of level.
void record_session(const std::filesystem::path& folder) {
  Schema schema;
  const auto toast = schema.server_event<Toast>("toast", {{&Toast::text, "text"}});
  const auto hint = schema.server_event<Toast>("hint", {{&Toast::text, "text"}}, {.reliable = false});
  Rig rig(schema, *load_game(folder / "game/game.toml"), 1, {.record = *record_to_file(folder / "server.tprec")});
  Workload workload(rig.world(), 1, {.operations_per_tick = 4});
  rig.rules.ticking = [&] { workload.step(); };
  Random random(1);
  int step = 0;
  rig.link.set_tap([&](PeerId /*peer*/, Direction /*direction*/, Channel channel, auto /*bytes*/) {
    return channel != Channel::state || step <= kSteps / 4 || !random.chance(0.1);
  });
  Seat& seat =
      rig.dial({}, {.name = "first", .payload = {'v', 'i', 'p'}, .record = *record_to_file(folder / "client.tprec")});
  for (; step < kSteps; ++step) {
    if (step % 25 == 10) (void)rig.world().send(step % 2 == 0 ? toast : hint, {"at " + std::to_string(step)});
    if (step == kSteps - 40) (void)rig.world().rebuild_pools(std::vector{*rig.world().manifest().find_pool("Bullet")});
    if (step == kSteps - 25) (void)rig.world().levels().change("Fort");
    if (step == kSteps - 3) seat->disconnect();
    rig.step();
    play_at_random(seat.client, random, step);
  }
  rig.server.shut_down("that is all");
}

void freeze(const std::filesystem::path& folder) {
  record_session(folder);
  write_lines(folder / "client.tprec.txt", hear_replay(folder / "client.tprec"));
  write_lines(folder / "server.tprec.txt", hear_replay(folder / "server.tprec"));
  const ServerKey key = ServerKey::generate();
  write_lines(folder / "sample.key", {key.text()});
  write_lines(folder / "sample.token", {*issue_token(key, {.player = "account-1", .name = "first", .data = {1, 2}})});
}

}  // namespace
}  // namespace tidepool::testing

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "Usage: tidepool-freeze FOLDER\n";
    return 2;
  }
  tidepool::testing::freeze(argv[1]);
}
