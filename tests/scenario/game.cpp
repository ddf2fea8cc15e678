#include "tests/scenario/game.hpp"

#include <algorithm>
#include <map>

namespace tidepool {

void PrintTo(const Vec3& v, std::ostream* out) { *out << v.x << ' ' << v.y << ' ' << v.z; }

void PrintTo(const ActorId& id, std::ostream* out) {
  *out << "pool " << id.pool_number() << " slot " << id.index() << " generation " << id.generation();
}

namespace testing {

using ::testing::AssertionFailure;
using ::testing::AssertionResult;
using ::testing::AssertionSuccess;
using ::testing::PrintToString;

Rig& Scenario::rig() {
  if (!rig_) restart(1);
  return *rig_;
}

Actor Scenario::spawn(PoolId pool, Vec3 position, PlayerId owner) {
  return *world().activate(pool, {.transform = {.position = position}, .owner = owner});
}

std::vector<Actor> Scenario::spawn_crowd(PoolId pool, int count) {
  std::vector<Actor> crowd;
  crowd.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) crowd.push_back(spawn(pool, anywhere()));
  return crowd;
}

Actor Scenario::spawn_on(const Actor& parent, const AttachOptions& options) {
  const Actor child = spawn(part);
  EXPECT_TRUE(child.attach(parent.id(), options));
  return child;
}

Vec3 Scenario::anywhere() { return {world().random().between(-70, 70), world().random().between(-70, 70), 0}; }

std::uint64_t Scenario::bytes_during(const Seat& seat, int ticks) {
  const std::uint64_t before = rig().link.bytes_sent(seat.peer, Direction::to_client);
  step(ticks);
  return rig().link.bytes_sent(seat.peer, Direction::to_client) - before;
}

AssertionResult Scenario::mirrors(Seat& seat, PoolId pool) {
  const auto desc = std::ranges::find(world().manifest().pools, pool, [](const auto& p) { return PoolId(p.name); });
  if (seat->actors(pool).size() != stats_of(pool).active) {
    return AssertionFailure() << "the client has " << seat->actors(pool).size() << " of " << stats_of(pool).active;
  }
  for (const Actor actor : world().actors(pool)) {
    const std::optional<ActorView> view = seat->find(actor.id());
    if (!view) return AssertionFailure() << PrintToString(actor.id()) << " is missing";
    if (const float off = gap(view->transform().position, actor.position()); off > kCentimetre) {
      return AssertionFailure() << PrintToString(actor.id()) << " is " << off << " m off";
    }
    for (const FieldDesc& field : desc->fields) {
      if (field.owner_only || view->value(field.name) == actor.value(field.name)) continue;
      return AssertionFailure() << PrintToString(actor.id()) << " differs in " << field.name;
    }
  }
  return AssertionSuccess();
}

float gap(Vec3 a, Vec3 b) { return std::max({std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z)}); }

AssertionResult heard_in_order(const Seat& seat) {
  std::map<ActorId, ActorId> occupants;
  for (const Heard& event : seat.heard) {
    if (!event.id) continue;
    ActorId& occupant = occupants[ActorId(event.id.pool_number(), event.id.index(), 0)];
    const bool arrives = event.kind == EventKind::activate || event.kind == EventKind::player_join;
    if (occupant != (arrives ? ActorId() : event.id)) {
      return AssertionFailure() << PrintToString(event.id) << " is out of order: " << seat.story(event.id);
    }
    occupant = arrives || event.kind == EventKind::change ? event.id : ActorId();
  }
  return AssertionSuccess();
}

AssertionResult mentions(const std::string& text, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (text.find(part) == std::string::npos) return AssertionFailure() << "no " << part << " in: " << text;
  }
  return AssertionSuccess();
}

}  // namespace testing
}  // namespace tidepool
