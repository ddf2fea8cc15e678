// The auditors can fail. The model reads one world, and the client mirrors a twin that is made to differ from it.
#include "tools/soak/audit/auditor.hpp"

#include <gtest/gtest.h>

#include "tests/support/rig.hpp"

namespace tidepool::testing {
namespace {

class Twins : public ::testing::Test {
 protected:
  Twins() {
    truth.dial();
    seat = &twin.dial();
    auditor.emplace(model, sent, seat->client, findings, AuditOptions{.number = 7, .keeps_up = true});
    step(10);
  }

  void both(const std::function<void(World&)>& change) {
    change(truth.world());
    change(twin.world());
  }
  ActorId spawn() {
    ActorId id;
    both([&](World& world) { id = world.activate(pawn, {.owner = seat->client.player_id()})->id(); });
    return id;
  }
  /// The violation after a few more ticks, or one that says "none".
  Violation verdict() {
    step(3);
    ConvergedStates converged_states;
    auditor->check_converged(converged_states);
    return findings.violation.value_or(Violation{SoakCheck::memory, "none"});
  }
  void step(int ticks) {
    for (int i = 0; i < ticks; ++i) {
      truth.step();
      model.record_tick();
      twin.step();
      auditor->note_tick();
      auditor->check_poll();
    }
  }

  Schema schema;
  PoolId pawn = schema.pool("Pawn", {.size = 4});
  Field<int> health = schema.field<int>(pawn, "health", {.max = 100});
  Field<int> ammo = schema.field<int>(pawn, "ammo", {.max = 100, .owner_only = true});
  ListWorkloadSchema lists{schema, {pawn}};
  Rig truth{schema}, twin{schema};
  Findings findings;
  Model model{truth.world(), {}, findings};
  std::deque<SentEvent> sent;
  Seat* seat = nullptr;
  std::optional<Auditor> auditor;
};

TEST_F(Twins, ThatAgreePass) {
  const ActorId id = spawn();
  step(2);
  both([&](World& world) { world.find(id)->set(health, 5); });
  EXPECT_EQ(verdict().what, "none");
  EXPECT_EQ(findings.counts.converged, 1U);
}

TEST_F(Twins, AStaleFieldIsNamedWithBothValues) {
  const ActorId id = spawn();
  step(2);
  truth.world().find(id)->set(health, 5);
  const Violation found = verdict();
  EXPECT_EQ(std::tuple(found.check, found.actor, found.field, found.client_value, found.server_value, found.client),
            std::tuple(SoakCheck::convergence, "Pawn[0]#1", "health", "0", "5", 7U));
}

TEST_F(Twins, APlaceThatIsOffByMoreThanThePrecisionIsCaught) {
  twin.world().find(spawn())->set_position({0.03F, 0, 0});
  const Violation found = verdict();
  EXPECT_EQ(std::tuple(found.check, found.field), std::tuple(SoakCheck::precision, "its position"));
}

TEST_F(Twins, ALostRemovalIsAGhost) {
  const ActorId id = spawn();
  step(2);
  truth.world().deactivate(id);
  const Violation found = verdict();
  EXPECT_EQ(std::tuple(found.check, found.client_value), std::tuple(SoakCheck::lifecycle, "active"));
}

TEST_F(Twins, AShortLivedActorThatIsNotReportedIsCaught) {
  step(1);
  truth.world().activate(pawn)->deactivate();
  EXPECT_EQ(verdict().check, SoakCheck::short_lives);
}

TEST_F(Twins, AHiddenActorThatArrivesIsALeak) {
  truth.world().find(spawn())->set_visibility(Visibility::hidden);
  EXPECT_EQ(verdict().check, SoakCheck::secrets);
}

TEST_F(Twins, AnOwnerOnlyValueThatWasNeverTheClientsIsALeak) {
  twin.world().find(spawn())->set(ammo, 9);
  const Violation found = verdict();
  EXPECT_EQ(std::tuple(found.check, found.field, found.client_value), std::tuple(SoakCheck::secrets, "ammo", "9"));
}

TEST_F(Twins, AMissingItemIsCaught) {
  ASSERT_TRUE(truth.world().list(lists.of_world).add({3}));
  const Violation found = verdict();
  EXPECT_EQ(std::tuple(found.field, found.client_value), std::tuple("soak_open", "absent"));
}

/// The twin's item keeps a value that the true one lost before the first tick that the model remembers.
class StaleItem : public Twins {
 protected:
  StaleItem() {
    both([&](World& world) { item = *world.list(lists.of_world).add({1}); });
    step(3);
    truth.world().list(lists.of_world).change(item, {2});
    step(1);
    for (Tick left = model.ticks_in(Model::kMemorySeconds + 2); left > 0; --left) {
      truth.step();
      model.record_tick();
      twin.step();
    }
  }
  void remove() {
    both([&](World& world) { world.list(lists.of_world).remove(item); });
  }

  ItemId item;
};

TEST_F(StaleItem, MayBeRemovedInThePollThatCatchesUp) {
  remove();
  EXPECT_EQ(verdict().what, "none");
}

TEST_F(StaleItem, IsCaughtOnceTheClientHasCaughtUp) {
  spawn();
  step(3);
  remove();
  EXPECT_EQ(verdict().what, "an item has a value that it never had");
}

// The model never sees the value that an item is given in the tick of its removal. A client that has lost all earlier
// updates of the item, and draws an earlier tick, adds it with that value.
TEST(Audit, AnItemMayBeAddedWithItsLastValue) {
  Schema schema;
  const auto board = schema.world_list<WorkloadItem>("board", {{&WorkloadItem::value, "value"}});
  Rig rig(schema);
  Findings findings;
  Model model(rig.world(), {}, findings);
  const std::deque<SentEvent> sent;
  Seat& seat = rig.dial({}, {.delivery = Delivery::on_render_time, .min_delay = std::chrono::milliseconds(250)});
  Auditor auditor(model, sent, seat.client, findings, {.delivery = Delivery::on_render_time});
  std::vector<std::int64_t> added;
  const auto step = [&](int ticks) {
    for (int i = 0; i < ticks; ++i) {
      rig.step();
      model.record_tick();
      auditor.note_tick();
      auditor.check_poll();
      for (const Event& event : seat->events()) {
        if (event.kind == EventKind::items_added) added.push_back(event.items[0].get(board).value);
      }
    }
  };
  const ListRef<WorkloadItem> list = rig.world().list(board);
  step(30);
  seat.loses = [](std::span<const std::uint8_t> /*packet*/) { return true; };
  const ItemId item = *list.add({1});
  step(10);
  ASSERT_TRUE(list.change(item, {2}) && list.remove(item));
  step(1);
  seat.loses = nullptr;
  step(30);
  EXPECT_EQ(added, std::vector<std::int64_t>{2});
  EXPECT_EQ(findings.violation.value_or(Violation{}).what, "");
}

TEST_F(Twins, AReliableEventThatNeverComesIsCaught) {
  sent.push_back({.tick = truth.world().tick()});
  EXPECT_EQ(verdict().check, SoakCheck::events);
}

}  // namespace
}  // namespace tidepool::testing
