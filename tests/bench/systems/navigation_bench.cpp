// What AI cost a whole server tick when they chase through a level.
#include <algorithm>
#include <deque>

#include "tests/bench/systems/harness.hpp"
#include "tests/support/seeded.hpp"
#include "tidepool/ai.hpp"
#include "tidepool/client.hpp"
#include "tidepool/levels.hpp"
#include "tidepool/memory_link.hpp"
#include "tidepool/server.hpp"
#include "tidepool/spawners.hpp"

namespace tidepool::bench {
namespace {

constexpr int kHuntTickRate = 30;
constexpr std::size_t kHuntClients = 16, kHunters = 2000, kHuntPrey = 100;
constexpr PoolId kHunterPool{"Hunter"}, kPreyPool{"Prey"};

constexpr const char* kHuntGameFile = R"(
world = { bounds = { min = [-100, -100, -5], max = [100, 100, 10] }, view_radius = 40 }
pools.Hunter = { kind = "ai", size = 2000, tree = "Hunt", shape = { radius = 0.4, height = 1.8 } }
pools.Prey = { kind = "ai", size = 100, tree = "Roam", shape = { radius = 0.4, height = 1.8 } }
trees.Hunt.chase = { speed = 5 }
trees.Roam.wander = { radius = 60, speed = 2 }
spawners.Prey = { pool = "Prey", batch = 100, total = 100, area = { min = [-95, -95, 0], max = [95, 95, 0] } }
spawners.Hunters = { pool = "Hunter", batch = 2000, total = 2000, area = { min = [-95, -95, 0], max = [95, 95, 0] } }
)";

/// A hundred rooms of 20 m, with a door somewhere in each wall.
LevelConfig hunting_ground() {
  LevelConfig level{.name = "Rooms"};
  add_box(level.mesh, {0, 0, -0.5F}, {200, 200, 1});
  Random random(1);
  for (int line = -80; line <= 80; line += 20) {
    for (int start = -100; start < 100; start += 20) {
      for (const Quat turn : {Quat{}, Quat::from_yaw(kPi / 2)}) {
        const auto wall = [&](float from, float to) {
          const Vec3 centre{static_cast<float>(start) + (from + to) / 2, static_cast<float>(line), 1.5F};
          add_box(level.mesh, rotate(turn, centre), {to - from, 0.5F, 3}, turn);
        };
        const float door = random.between(2, 14);
        wall(0, door);
        wall(door + 4, 20);
      }
    }
  }
  return level;
}

/// Each hunter is sent after a prey anywhere in the level, and after another as soon as it has caught that one.
struct HuntRules : Rules {
  void on_tick(World& world) override {
    prey.clear();
    for (const Actor each : world.actors(kPreyPool)) prey.push_back(each);
    if (prey.empty()) return;
    std::size_t watched = 0;
    for (const Player player : world.players()) player.view_from(prey[watched++].position());
    for (const Actor hunter : world.actors(kHunterPool)) {
      const Blackboard notes = world.ai().blackboard(hunter.id());
      const auto target = world.find(notes.get(kTarget).value_or(ActorId()));
      if (target && !has_caught(world, hunter.position(), target->position())) continue;
      if (target) ++catches.at(hunter.index());
      notes.set(kTarget, prey[world.random().below(kHuntPrey)].id());
    }
  }
  static bool has_caught(World& world, Vec3 hunter, Vec3 target) {
    return length(hunter - target) < 1.6F && !world.levels().geometry()->ray(hunter, target);
  }

  std::vector<Actor> prey;
  std::array<int, kHunters> catches{};
};

}  // namespace

void bench_chasing_ai() {
  constexpr int kSeconds = 90;
  GameConfig game = *load_game(
      "game.toml", [](const std::string& /*path*/) -> Result<std::string> { return std::string(kHuntGameFile); });
  game.levels = {hunting_ground()};
  MemoryLink link(1);
  HuntRules rules;
  const double loading = thread_seconds();
  Server server = *Server::create(tidepool::testing::seeded(game), rules, link.listen());
  report("loading a level of 200 by 200 m and 100 rooms", thread_seconds() - loading, "s");
  std::deque<Client> clients;
  while (clients.size() < kHuntClients) clients.push_back(*Client::connect({}, link.dial().transport, {}));
  std::vector<double> shares;
  Time now{};
  for (int tick = 0; tick < kSeconds * kHuntTickRate; ++tick) {
    now += Time(std::chrono::seconds(1)) / kHuntTickRate;
    const double start = thread_seconds();
    server.tick(now);
    shares.push_back((thread_seconds() - start) * kHuntTickRate);
    for (Client& client : clients) client.poll(now);
  }
  const auto sees_hunters = [](Client& client) {
    return client.actors(kHunterPool).begin() != client.actors(kHunterPool).end();
  };
  if (server.world().pool_stats(kHunterPool)->active != kHunters || !std::ranges::all_of(clients, sees_hunters)) {
    detail::fail("the benchmark's match lacks some of its AI or clients");
  }
  std::ranges::sort(shares);
  report("prey caught by each of 2,000 AI in 90 s, median", median({rules.catches.begin(), rules.catches.end()}), "");
  report_at_most("AI that caught none", static_cast<double>(std::ranges::count(rules.catches, 0)), "", 20);
  report("sent to each of 16 clients", static_cast<double>(server.stats().bytes_sent) / kHuntClients / kSeconds, "B/s");
  report_at_most("whole server tick, median", median(shares), "of a 30 Hz tick", 0.5);
  report_at_most("whole server tick, 99th percentile", shares[shares.size() * 99 / 100], "of a 30 Hz tick", 0.5);
}

}  // namespace tidepool::bench
