// Random operations on pools and lists over a bad link, with every mirror held to the model in every tick.
//
// TIDEPOOL_SEEDS=FIRST:COUNT runs other seeds, or more of them.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <list>

#include "tests/soak/ledger_auditor.hpp"
#include "tests/soak/values.hpp"
#include "tests/soak/workload.hpp"
#include "tests/support/rig.hpp"

namespace tidepool::testing {
namespace {

using std::chrono::milliseconds;

enum class Mood : std::uint8_t { calm, angry, afraid };

/// Every type of field, pools that overflow, recycle and have a single slot, and items too large to share a datagram.
Schema make_schema() {
  Schema schema;
  schema.tag("Team.Red");
  schema.tag("State.Burning");
  const PoolId pawn = schema.pool("Pawn", {.size = 8,
                                           .max = 30,
                                           .overflow_linger = 0.3,
                                           .priority = Priority::high,
                                           .sockets = {{"hand", {{0.3F, 0, 1}, Quat::from_yaw(1)}}}});
  schema.field<int>(pawn, "health", {.min = -5, .max = 100, .initial = 100});
  schema.field<ActorId>(pawn, "target");
  schema.field<Mood>(pawn, "mood", {.names = {"calm", "angry", "afraid"}});
  schema.field<TagSet>(pawn, "tags", {.names = {"Team.Red"}});
  schema.field<Angle>(pawn, "aim");
  schema.field<std::uint64_t>(pawn, "key", {.owner_only = true});
  schema.field<float>(pawn, "fuel", {.min = 0, .max = 1, .precision = 0.01, .initial = 0.5F, .owner_only = true});
  const PoolId bullet = schema.pool(
      "Bullet", {.size = 10, .max = 20, .lifespan = 0.4, .overflow_linger = 0, .when_full = WhenFull::recycle});
  schema.field<ActorId>(bullet, "source");
  schema.field<PlayerId>(bullet, "credit");
  const PoolId only = schema.pool("Only", {.size = 1, .max = 1, .when_full = WhenFull::recycle});
  schema.field<bool>(only, "lit");
  schema.field<Timestamp>(only, "since");
  const PoolId sign =
      schema.pool("Sign", {.size = 20, .max = 40, .visibility = Visibility::always, .priority = Priority::low});
  schema.field<std::string>(sign, "text", {.max_length = 200});
  schema.field<Bytes>(sign, "blob", {.max_length = 100});
  schema.field<Vec3>(sign, "wind", {.min = -50, .max = 50, .precision = 0.1});
  schema.field<float>(sign, "exact");
  schema.pool("Puff",
              {.kind = PoolKind::effect, .size = 4, .max = 12, .lifespan = 0.3, .when_full = WhenFull::recycle});
  return schema;
}

GameConfig make_config(Random& random, bool keeps_up) {
  GameConfig config;
  config.manifest.bounds = {{-60, -40, -5}, {60, 40, 20}};
  config.manifest.view_radius = random.chance(0.15) ? 0 : 25;
  config.settings.cell_size = 12;
  config.settings.history = keeps_up ? 60 : random.between(0.5F, 3);
  config.settings.budget_bytes_per_second = keeps_up || random.chance(0.4) ? 0 : 1000 + random.below(15'000);
  config.settings.first_tick = random.chance(0.5) ? 1 : (Tick{1} << (random.chance(0.5) ? 16 : 32)) - random.below(200);
  config.settings.first_generation = random.chance(0.5) ? 1 : ActorId::kMaxGeneration - random.below(8);
  config.settings.first_sequence = static_cast<std::uint16_t>(0xffff - random.below(200));
  return config;
}

/// One seed. Half of the seeds keep every client within the limits of budget and history, and are judged strictly.
class Trial {
 public:
  Trial(std::uint64_t seed, AuditCounts& counts)
      : random_(seed),
        keeps_up_(seed % 2 == 0),
        config_(make_config(random_, keeps_up_)),
        rig_(schema_, config_, seed),
        model_(rig_.world(), config_.settings),
        workload_(rig_.world(), seed, {.operations_per_tick = 2 + random_.below(14), .rebuilds = !keeps_up_}),
        ledger_(rig_.world(), lists_, seed),
        counts_(counts) {
    rig_.after_tick = [this] { model_.record_tick(); };
  }

  /// The first violation, or nothing.
  std::string run(int ticks) {
    rig_.rules.ticking = [this] {
      workload_.step();
      ledger_.step();
    };
    for (int i = 0; i < 3; ++i) add_client(bad_link());
    for (int tick = 0; tick < ticks && verdict_.empty(); ++tick) {
      disturb();
      step();
    }
    rig_.rules.ticking = {};
    workload_.stop();
    for (Watched& client : clients_) {
      client.seat.stalled = false;
      rig_.link.set_faults(client.seat.peer, {});
    }
    add_client({});
    converge();
    return verdict_;
  }

 private:
  struct Watched {
    Seat& seat;
    Auditor auditor;
    LedgerAuditor lists;
  };

  LinkFaults bad_link() {
    return {.delay = milliseconds(random_.below(120)),
            .jitter = milliseconds(random_.below(80)),
            .loss = random_.unit() * (keeps_up_ ? 0.25 : 0.5),
            .duplication = random_.unit() * 0.2,
            .reordering = random_.unit() * 0.2,
            .reorder_delay = milliseconds(random_.below(keeps_up_ ? 200 : 1500))};
  }

  void add_client(const LinkFaults& faults) {
    Seat& seat = rig_.dial(faults, {.connect_timeout = std::chrono::seconds(60),
                                    .short_life_limit = milliseconds(keeps_up_ ? 60'000 : 500)});
    seat.keeps_heard = false;
    clients_.push_back(
        {seat, Auditor(model_, seat.client, keeps_up_, counts_), LedgerAuditor(model_, ledger_, seat.client, counts_)});
  }

  void disturb() {
    Seat& seat = std::next(clients_.begin(), random_.below(static_cast<std::uint32_t>(clients_.size())))->seat;
    if (random_.chance(0.03)) rig_.link.set_faults(seat.peer, bad_link());
    if (random_.chance(0.004)) seat->disconnect();
    if (random_.chance(0.005)) add_client(bad_link());
    if (keeps_up_) return;
    if (random_.chance(0.01))
      rig_.link.set_faults(seat.peer, random_.chance(0.5) ? Direction::to_client : Direction::to_server, {.loss = 1});
    if (random_.chance(seat.stalled ? 0.1 : 0.01)) seat.stalled = !seat.stalled;
  }

  void note(const std::vector<std::string>& violations) {
    if (verdict_.empty() && !violations.empty()) verdict_ = violations.front();
  }

  void step() {
    rig_.step();
    note(workload_.violations());
    for (Watched& client : clients_) {
      if (!client.seat.stalled) client.auditor.check_poll();
      if (!client.seat.stalled) client.lists.check_poll();
      note(client.auditor.violations());
      note(client.lists.violations());
      const Disconnect* end = client.seat->disconnect_reason();
      if (end == nullptr || end->reason == DisconnectReason::left) continue;
      // An outage can outlast the wait for a hello.
      if (keeps_up_ || end->reason != DisconnectReason::timed_out) note({"a client was disconnected: " + end->message});
    }
  }

  void converge() {
    // Long enough for one-shots to end, and for emptied pages to retire where history is short.
    const int wanted = keeps_up_ ? 70 : 200;
    int quiet = 0;
    for (int tick = 0; quiet < wanted && verdict_.empty(); ++tick) {
      const std::uint64_t before = rig_.server.stats().bytes_sent;
      step();
      const bool all_joined = std::ranges::all_of(clients_, [](Watched& client) {
        return client.seat->complete_tick() > 0 || client.seat->state() == ConnectionState::disconnected;
      });
      quiet = rig_.server.stats().bytes_sent == before && all_joined ? quiet + 1 : 0;
      if (tick > 5000) note({"state traffic does not stop"});
    }
    std::map<ActorId, Transform> agreed;
    for (Watched& client : clients_) {
      if (client.seat->state() != ConnectionState::joined || !verdict_.empty()) continue;
      client.auditor.check_converged();
      client.lists.check_converged();
      note(client.auditor.violations());
      note(client.lists.violations());
      if (client.seat->players().size() != rig_.world().player_count()) note({"a client has the wrong players"});
      compare_bits(client.seat.client, agreed);
    }
  }

  /// Clients that came by different paths, the last by whole blocks alone, must end with the same bits.
  void compare_bits(const Client& client, std::map<ActorId, Transform>& agreed) {
    for (const PoolDesc& pool : model_.manifest().pools) {
      for (const ActorView& actor : client.actors(PoolId(pool.name))) {
        const Transform transform = actor.relative_transform_at(static_cast<double>(model_.tick()));
        if (agreed.try_emplace(actor.id(), transform).first->second != transform)
          note({"two clients differ on " + to_text(actor.id())});
      }
    }
  }

  Random random_;
  bool keeps_up_;
  GameConfig config_;
  Schema schema_ = make_schema();
  LedgerSchema lists_{schema_, {PoolId("Pawn"), PoolId("Only"), PoolId("Bullet")}};
  Rig rig_;
  Model model_;
  Workload workload_;
  Ledger ledger_;
  AuditCounts& counts_;
  std::list<Watched> clients_;
  std::string verdict_;
};

constexpr std::uint64_t kShards = 4;

std::pair<std::uint64_t, std::uint64_t> seeds() {
  const char* given = std::getenv("TIDEPOOL_SEEDS");
  if (given == nullptr) return {1, 48};
  const std::string text = given;
  return {std::stoull(text), std::stoull(text.substr(text.find(':') + 1))};
}

class MirrorProperty : public ::testing::TestWithParam<std::uint64_t> {};

TEST_P(MirrorProperty, KeepsEveryPromiseOverABadLink) {
  const auto [first, count] = seeds();
  AuditCounts counts;
  const std::uint64_t begin = first + count * GetParam() / kShards;
  const std::uint64_t end = first + count * (GetParam() + 1) / kShards;
  for (std::uint64_t seed = begin; seed < end; ++seed) {
    EXPECT_EQ(Trial(seed, counts).run(400), "") << "repeat it with TIDEPOOL_SEEDS=" << seed << ":1";
  }
  if (end - begin < 10) return;
  // The run must have reached the cases that it claims to check.
  EXPECT_GT(counts.states_compared, 100'000U);
  EXPECT_GT(counts.short_lives, 100U);
  EXPECT_GT(counts.secrets_seen, 100U);
  EXPECT_GT(counts.references_resolved, 100U);
  EXPECT_GT(std::min({counts.items, counts.secret_items, counts.events, counts.one_shots}), 100U);
  for (const Cause cause : {Cause::released, Cause::expired, Cause::recycled, Cause::cleared, Cause::parent_slept,
                            Cause::out_of_view, Cause::missed, Cause::disconnected, game_cause(1)}) {
    EXPECT_GT(counts.removals[cause], 0U) << to_string(cause);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, MirrorProperty, ::testing::Range(std::uint64_t{0}, kShards));

}  // namespace
}  // namespace tidepool::testing
