// The little game that the scenarios play, and a fixture that runs it.
#pragma once

#include <gtest/gtest.h>

#include <ostream>

#include "tests/support/rig.hpp"

namespace tidepool {

void PrintTo(const Vec3& v, std::ostream* out);
void PrintTo(const ActorId& id, std::ostream* out);

namespace testing {

using namespace std::chrono_literals;

/// With the default view radius of 100 m, a player at the origin sees `kNear` and not `kFar`.
inline constexpr Vec3 kNear{10, 10, 0};
inline constexpr Vec3 kFar{600, 10, 0};
/// Ticks, at the default rate.
inline constexpr int kSecond = 30;
inline constexpr float kCentimetre = 0.01F;

inline constexpr LinkFaults kSlowLink{.delay = 50ms};
inline constexpr LinkFaults kBadLink{.delay = 40ms, .jitter = 30ms, .loss = 0.2, .duplication = 0.1, .reordering = 0.1};

struct Move {
  float x = 0;
  int number = 0;
};

struct Game {
  Schema schema;
  PoolId pawn = schema.pool("Pawn", {.asset = "/Game/Pawn",
                                     .size = 16,
                                     .max = 20'000,
                                     .sockets = {{.name = "hand", .offset = {.position = {0, 1, 1}}}}});
  PoolId bullet = schema.pool("Bullet", {.size = 16, .lifespan = 1, .when_full = WhenFull::recycle});
  PoolId part = schema.pool("Part", {.size = 16});
  /// A pool of one, so that each entity has the slot of the one before.
  PoolId flag = schema.pool("Flag", {.size = 1, .max = 1});

  Field<int> health = schema.field<int>(pawn, "health", {.max = 100, .initial = 100});
  Field<ActorId> target = schema.field<ActorId>(pawn, "target");
  Field<int> ammo = schema.field<int>(pawn, "ammo", {.max = 50, .initial = 5, .owner_only = true});
  Field<int> charge = schema.field<int>(flag, "charge", {.max = 100, .initial = 7});
  PlayerField<int> score = schema.player_field<int>("score", {.max = 1000});
  WorldField<int> phase = schema.world_field<int>("phase", {.max = 9, .initial = 1});
  Input<Move> move = schema.input<Move>(
      "move", {{&Move::x, "x", {.min = -1, .max = 1, .precision = 0.01}}, {&Move::number, "number", {.max = 100'000}}});
};

/// The server starts at the first use of `rig`. Until then a test may add to `schema` and change `config`.
class Scenario : public ::testing::Test, protected Game {
 protected:
  Rig& rig();
  World& world() { return rig().world(); }
  Seat& join(const LinkFaults& faults = {}, const ClientOptions& options = {}) { return rig().join(faults, options); }
  void step(int ticks = 1) { rig().step(ticks); }
  [[nodiscard]] bool settle() { return rig().settle(); }
  /// Starts again with a new server, and another run of the link's faults.
  void restart(std::uint64_t seed) { rig_.emplace(schema, config, seed); }

  Actor spawn(PoolId pool, Vec3 position = kNear, PlayerId owner = {});
  /// Spread over the view of a player at the origin.
  std::vector<Actor> spawn_crowd(PoolId pool, int count);
  /// A part that is attached to `parent`.
  Actor spawn_on(const Actor& parent, const AttachOptions& options = {});
  /// Somewhere in the view of a player at the origin.
  Vec3 anywhere();
  PoolStats stats_of(PoolId pool) { return *world().pool_stats(pool); }

  /// What the server sends to one client during some steps.
  std::uint64_t bytes_during(const Seat& seat, int ticks);
  /// Whether the client has exactly the pool's active actors, each in its place and with its public fields.
  ::testing::AssertionResult mirrors(Seat& seat, PoolId pool);

  GameConfig config;

 private:
  std::optional<Rig> rig_;
};

/// The largest difference on any axis.
float gap(Vec3 a, Vec3 b);
/// Whether each stay in view was told as activate, changes, remove, and no two entities of a slot overlapped.
::testing::AssertionResult heard_in_order(const Seat& seat);
::testing::AssertionResult mentions(const std::string& text, std::initializer_list<std::string_view> parts);

/// For `Seat::loses`.
inline bool everything(std::span<const std::uint8_t> /*packet*/) { return true; }

/// Nothing if the call succeeded.
template <class T>
std::optional<ErrorCode> failure(const Result<T>& result) {
  return result ? std::nullopt : std::optional(result.error().code);
}

}  // namespace testing
}  // namespace tidepool
