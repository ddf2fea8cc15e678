// A small shooter, played at a frame rate of its own over a bad link.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/rig.hpp"
#include "tidepool/combat.hpp"

namespace tidepool::testing {

using namespace std::chrono_literals;

inline constexpr std::chrono::duration<double, std::milli> kMillisecond{1};

/// A round trip of 150 ms, up to 30 ms more each way, and 5% lost each way.
inline constexpr LinkFaults kBadLink{.delay = 75ms, .jitter = 30ms, .loss = 0.05};
inline constexpr LinkFaults kSlowLink{.delay = 75ms};
inline constexpr LinkFaults kNoLink{.loss = 1};

/// The smallest value that at least this fraction of the values do not exceed.
double quantile(std::vector<double> values, double fraction);

class ShootingRange : public ::testing::Test {
 protected:
  struct Move {
    float x = 0, y = 0;
    Angle aim{};
    bool fire = false, jump = false;
  };
  struct Note {
    int number = 0;
  };

  static constexpr int kFrameRate = 144;
  static constexpr float kFrame = 1.0F / kFrameRate, kSpeed = 6;
  static constexpr PoolId kPawn{"Pawn"}, kEnemy{"Enemy"}, kBullet{"Bullet"}, kFlash{"Flash"}, kSpark{"Spark"};
  static constexpr Field<int> kAmmo{kPawn, "ammo"}, kHealth{kEnemy, "health"};
  /// Stock movement and shooting; and a floor with a wall at x = 10.
  static const std::string kStock, kYard;

  /// `more` is added to the game file.
  static GameConfig game(const std::string& more);
  void start(const GameConfig& config, std::uint64_t seed = 1);
  /// With a client that draws, and whose clock has had time to settle.
  Seat& join(const LinkFaults& faults, ClientOptions options = {});
  /// In each frame `seat` polls, `decide` gives its input, and `draw` looks at the result.
  void play(Seat& seat, double seconds, const std::function<Move()>& decide, const std::function<void()>& draw = {});
  void hold(Seat& seat, double seconds, const Move& input, const std::function<void()>& draw = {});
  void watch(double seconds, const std::function<void()>& draw = {}) { rig->play(seconds, kFrameRate, draw); }

  World& world() { return rig->world(); }
  Actor spawn(PoolId pool, Vec3 position) { return *world().activate(pool, {.transform = {.position = position}}); }
  Actor pawn_of(const Seat& seat) { return *rig->player_of(seat).pawn(); }
  static Vec3 drawn(Seat& seat) { return seat->pawn()->render_transform().position; }

  Schema schema;
  Input<Move> move = schema.input<Move>(
      "move", {{&Move::x, "x"}, {&Move::y, "y"}, {&Move::aim, "aim"}, {&Move::fire, "fire"}, {&Move::jump, "jump"}});
  ServerEvent<Note> told = schema.server_event<Note>("told", {{&Note::number, "number"}});
  ClientEvent<Note> asked = schema.client_event<Note>("asked", {{&Note::number, "number"}}, {.rate = 200});
  List<Note> notes = schema.list<Note>(kEnemy, "notes", {{&Note::number, "number"}});
  std::optional<Rig> rig;
};

}  // namespace tidepool::testing
