// Owner-only and hidden state never reaches another client. These tests search every bit that its socket is given.
#include <map>

#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

constexpr std::uint64_t kSecret = 0xc3a5'9e17'6b2d'f481;

/// Bits are packed from the low end of each byte.
bool holds_at_any_bit(const Bytes& bytes, std::uint64_t word) {
  std::uint64_t window = 0;
  for (const std::uint8_t byte : bytes) {
    for (int bit = 0; bit < 8; ++bit) {
      window = window >> 1 | (std::uint64_t{byte} >> bit & 1) << 63;
      if (window == word) return true;
    }
  }
  return false;
}

/// Each test runs on a clean link, and on a lossy one where repairs send old state again.
class PrivateState : public Scenario, public ::testing::WithParamInterface<bool> {
 protected:
  PrivateState() {
    rig().link.set_tap([this](PeerId peer, Direction direction, Channel /*channel*/, auto bytes) {
      if (direction == Direction::to_client) sent_[peer].insert(sent_[peer].end(), bytes.begin(), bytes.end());
      return true;
    });
  }

  bool got_it(const Seat& seat) { return holds_at_any_bit(sent_[seat.peer], kSecret); }
  /// The insider does get it, which shows that the search can find it.
  void expect_only_the_insider_got_it() {
    ASSERT_TRUE(settle());
    const Seat& latecomer = join();
    EXPECT_TRUE(got_it(insider));
    EXPECT_FALSE(got_it(outsider));
    EXPECT_FALSE(got_it(latecomer));
  }
  /// An actor that both clients have.
  Actor known_actor(PlayerId owner = {}) {
    const Actor actor = spawn(part, kNear, owner);
    EXPECT_TRUE(settle());
    return actor;
  }
  void show_to_the_insider_alone(const Actor& actor) {
    actor.set_visibility(Visibility::hidden);
    actor.show_to(insider->player_id());
  }

  Field<std::uint64_t> open = schema.field<std::uint64_t>(part, "open");
  Field<std::uint64_t> own = schema.field<std::uint64_t>(part, "own", {.owner_only = true});
  PlayerField<std::uint64_t> account = schema.player_field<std::uint64_t>("account", {.owner_only = true});
  Seat& insider = join();
  Seat& outsider = join(GetParam() ? kBadLink : LinkFaults{});

 private:
  std::map<PeerId, Bytes> sent_;
};

INSTANTIATE_TEST_SUITE_P(, PrivateState, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "Bad" : "Clean"; });

TEST_P(PrivateState, IsWithheldInOwnerOnlyFields) {
  known_actor(insider->player_id()).set(own, kSecret);
  expect_only_the_insider_got_it();
}

TEST_P(PrivateState, IsWithheldInAPlayersOwnFields) {
  rig().player_of(insider).set(account, kSecret);
  expect_only_the_insider_got_it();
}

TEST_P(PrivateState, IsWithheldInActorsOfANarrowVisibility) {
  rig().player_of(insider).set_team(1);
  for (const Visibility visibility : {Visibility::owner, Visibility::team, Visibility::hidden}) {
    const Actor actor = spawn(part, kNear, insider->player_id());
    actor.set_visibility(visibility);
    actor.set(open, kSecret);
    spawn_on(actor).set(open, kSecret);
  }
  expect_only_the_insider_got_it();
}

TEST_P(PrivateState, IsWithheldWhenOutOfRange) {
  rig().player_of(insider).view_from(kFar);
  const Actor actor = known_actor();
  actor.set_position(kFar);
  actor.set(open, kSecret);
  expect_only_the_insider_got_it();
}

TEST_P(PrivateState, IsWithheldWhenWrittenAsTheOwnerChanges) {
  const Actor actor = known_actor(outsider->player_id());
  actor.set(own, kSecret);
  actor.set_owner(insider->player_id());
  expect_only_the_insider_got_it();
}

TEST_P(PrivateState, IsWithheldWhenErasedAsTheOwnerChanges) {
  const Actor actor = known_actor(insider->player_id());
  actor.set(own, kSecret);
  step();
  actor.set_owner(outsider->player_id());
  actor.set(own, 0);
  expect_only_the_insider_got_it();
}

TEST_P(PrivateState, IsWithheldWhenWrittenAsAPlayerLeavesTheTeam) {
  rig().player_of(insider).set_team(1);
  rig().player_of(outsider).set_team(1);
  const Actor actor = known_actor(insider->player_id());
  actor.set_visibility(Visibility::team);
  ASSERT_TRUE(settle());
  actor.set(open, kSecret);
  rig().player_of(outsider).set_team(2);
  expect_only_the_insider_got_it();
}

TEST_P(PrivateState, IsWithheldWhenItEndsBeforeAPlayerJoinsTheTeam) {
  rig().player_of(insider).set_team(1);
  const Actor actor = spawn(part, kNear, insider->player_id());
  actor.set_visibility(Visibility::team);
  actor.set(open, kSecret);
  step();
  actor.deactivate();
  rig().player_of(outsider).set_team(1);
  expect_only_the_insider_got_it();
}

TEST_P(PrivateState, IsWithheldWhenWrittenInTheTickOfHiding) {
  const Actor actor = known_actor();
  actor.set(open, kSecret);
  show_to_the_insider_alone(actor);
  expect_only_the_insider_got_it();
}

TEST_P(PrivateState, IsWithheldWhenWrittenInTheTickOfHidingAndEnding) {
  const Actor actor = known_actor(outsider->player_id());
  actor.set(open, kSecret);
  actor.set(own, kSecret);
  actor.hide_from(outsider->player_id());
  actor.deactivate();
  expect_only_the_insider_got_it();
}

TEST_P(PrivateState, IsWithheldInAPartWhoseParentIsHiddenAndEndsInOneTick) {
  const Actor parent = known_actor();
  const Actor tip = spawn_on(spawn_on(parent));
  ASSERT_TRUE(settle());
  show_to_the_insider_alone(parent);
  tip.set(open, kSecret);
  parent.deactivate();
  expect_only_the_insider_got_it();
}

TEST_P(PrivateState, IsWithheldInAPartThatEndsInTheTickOfItsParentsHiding) {
  const Actor parent = known_actor();
  const Actor child = spawn_on(parent);
  ASSERT_TRUE(settle());
  child.set(open, kSecret);
  child.deactivate();
  show_to_the_insider_alone(parent);
  expect_only_the_insider_got_it();
}

TEST_P(PrivateState, DoesNotPassToTheNextPlayerWithTheSameIndex) {
  rig().player_of(insider).set(account, kSecret);
  known_actor(insider->player_id()).set(own, kSecret);
  step();
  while (world().add_player("bot")) {
  }
  insider->disconnect();
  step(2);
  const Seat& heir = join();
  ASSERT_EQ(heir.client.player_id().index(), insider->player_id().index());
  EXPECT_TRUE(got_it(insider));
  EXPECT_FALSE(got_it(heir));
}

}  // namespace
}  // namespace tidepool::testing
