// What AI cost a whole server tick, when inactive and when thinking.
#include <algorithm>
#include <deque>

#include "tests/bench/systems/harness.hpp"
#include "tests/support/seeded.hpp"
#include "tidepool/ai.hpp"
#include "tidepool/client.hpp"
#include "tidepool/memory_link.hpp"
#include "tidepool/server.hpp"

namespace tidepool::bench {
namespace {

constexpr int kAiTickRate = 30;
constexpr int kAiClients = 32;
constexpr float kAiFieldRadius = 250;
constexpr PoolId kAiGrunts{"Grunt"};

/// Grunts patrol, look round four times a second, and chase and strike the players' pawns.
constexpr const char* kAiGameFile = R"(
[world]
bounds = { min = [-300, -300, -10], max = [300, 300, 10] }
view_radius = 60

[trees.Grunt]
selector = [
  { sequence = [{ hurt = { below = 0.3 } }, "flee"] },
  { sequence = [{ find_target = { radius = 15, pools = "Pawn" } }, "chase", { attack = { damage = 1 } }] },
  { patrol = { radius = 8, pause = 0.5 } },
]
)";

/// Each player's pawn runs in a wide circle, through the grunts.
class RunningPlayers : public Rules {
 public:
  RunningPlayers(std::uint32_t thinking, std::uint32_t sleeping) {
    const PoolOptions ai{.kind = PoolKind::ai, .size = thinking, .shape = {0.4F, 1.8F}, .layer = "ai"};
    schema_.field<int>(schema_.pool("Grunt", ai), "health", {.max = 100, .initial = 100});
    pawns_ = schema_.pool("Pawn", {.size = kAiClients, .shape = {0.4F, 1.8F}, .layer = "players"});
    schema_.field<int>(pawns_, "health", {.max = 1'000'000, .initial = 1'000'000});
    PoolOptions reserve = ai;
    reserve.size = sleeping;
    if (sleeping > 0) schema_.field<int>(schema_.pool("Reserve", reserve), "health", {.max = 100, .initial = 100});
  }

  [[nodiscard]] Schema schema() const override { return schema_; }
  void on_join(World& world, Player player) override {
    const auto anywhere = [&] { return world.random().between(-0.8F, 0.8F) * kAiFieldRadius; };
    player.possess(*world.activate(pawns_, {.transform = {.position = {anywhere(), anywhere(), 0}}}));
  }
  void on_tick(World& world) override {
    for (const Actor pawn : world.actors(pawns_)) {
      const float heading = static_cast<float>(pawn.age()) * 0.2F + static_cast<float>(pawn.index());
      pawn.set_velocity({5 * std::cos(heading), 5 * std::sin(heading), 0});
    }
  }

 private:
  Schema schema_;
  PoolId pawns_;
};

/// A server and its clients, which have joined and seen every grunt start on its way.
class AiMatch {
 public:
  AiMatch(std::uint32_t thinking, std::uint32_t sleeping)
      : rules_(thinking, sleeping),
        server_(*Server::create(tidepool::testing::seeded(game(thinking, sleeping)), rules_, link_.listen())) {
    for (int i = 0; i < kAiClients; ++i) clients_.push_back(*Client::connect({}, link_.dial().transport, {}));
    for (int i = 0; i < 10 * kAiTickRate; ++i) step();
  }

  /// The server's seconds. The clients poll outside them, and leave it cold caches.
  double step() {
    now_ += Time(std::chrono::seconds(1)) / kAiTickRate;
    const double start = thread_seconds();
    server_.tick(now_);
    const double seconds = thread_seconds() - start;
    for (Client& client : clients_) client.poll(now_);
    return seconds;
  }
  Server& server() { return server_; }

 private:
  static GameConfig game(std::uint32_t thinking, std::uint32_t sleeping) {
    GameConfig config = *load_game(
        "game.toml", [](const std::string& /*path*/) -> Result<std::string> { return std::string(kAiGameFile); });
    config.combat.damage.emplace();
    config.ai.pool_trees = {{"Grunt", "Grunt"}};
    if (sleeping > 0) config.ai.pool_trees.push_back({"Reserve", "Grunt"});
    config.ai.spawners = {{.name = "All",
                           .pool = "Grunt",
                           .area = Bounds{{-kAiFieldRadius, -kAiFieldRadius, 0}, {kAiFieldRadius, kAiFieldRadius, 0}},
                           .interval = 0,
                           .batch = thinking / (5 * kAiTickRate) + 1,
                           .max_alive = thinking}};
    return config;
  }

  MemoryLink link_{1};
  RunningPlayers rules_;
  Server server_;
  std::deque<Client> clients_;
  Time now_{};
};

}  // namespace

/// The two matches play the same ticks, so each pair of times differs only by the inactive AI and by noise. Memory
/// layout alone moves the figure by about 1%, so they are built several times, in either order. A nanosecond for each
/// inactive AI would add far more than the target.
void bench_sleeping_ai() {
  constexpr std::uint32_t kThinking = 1000, kSleeping = 100'000;
  std::vector<double> ratios, ticks;
  for (int round = 0; round < 10; ++round) {
    const bool sleepers_first = round % 2 == 0;
    AiMatch first(kThinking, sleepers_first ? kSleeping : 0), second(kThinking, sleepers_first ? 0 : kSleeping);
    for (int tick = 0; tick < 20 * kAiTickRate; ++tick) {
      const double one = first.step(), other = second.step();
      ratios.push_back(sleepers_first ? one / other : other / one);
      ticks.push_back(sleepers_first ? other : one);
    }
  }
  report("tick with 1,000 thinking AI and 32 clients, median", median(ticks) * 1e3, "ms");
  report_at_most("added by 100,000 sleeping AI, median of paired ticks", (median(ratios) - 1) * 100, "%", 3);
}

void bench_thinking_ai() {
  constexpr std::uint32_t kThinking = 10'000;
  constexpr int kSeconds = 30;
  AiMatch match(kThinking, 0);
  const ServerStats before = match.server().stats();
  std::vector<double> shares(std::size_t{kSeconds} * kAiTickRate);
  for (double& share : shares) share = match.step() * kAiTickRate;
  const ServerStats after = match.server().stats();
  World& world = match.server().world();
  if (world.pool_stats(kAiGrunts)->active != kThinking || after.clients != kAiClients) {
    detail::fail("the benchmark's match lacks some of its AI or clients");
  }
  int fighting = 0;
  for (const Actor grunt : world.actors(kAiGrunts)) fighting += world.ai().blackboard(grunt.id()).get(kTarget) ? 1 : 0;
  std::ranges::sort(shares);
  report("of 10,000 AI, chasing or attacking at the end", fighting, "");
  report("sent to each of 32 clients",
         static_cast<double>(after.bytes_sent - before.bytes_sent) / kAiClients / kSeconds, "B/s");
  report_at_most("whole server tick, median", median(shares), "of a 30 Hz tick", 0.5);
  report_at_most("whole server tick, 99th percentile", shares[shares.size() * 99 / 100], "of a 30 Hz tick", 0.5);
}

}  // namespace tidepool::bench
