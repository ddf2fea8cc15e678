// What was true on the server at each tick, and who was entitled to see it.
//
// It reads the world through the public API alone and shares no code with replication, so it works for any game.
#pragma once

#include <map>

#include "tidepool/server.hpp"

namespace tidepool::testing {

/// Interest goes by cells, so between "within the radius" and "far outside it" either answer is right.
enum class Sight : std::uint8_t { no, may, must };

/// One life at one tick.
struct Snapshot {
  Transform relative{};
  ActorId parent{};
  PlayerId owner{};
  Team team = 0;
  Visibility visibility = Visibility::distance;
  std::vector<PlayerId> shown{}, hidden{};
  std::vector<Value> fields{};  ///< In the order of its pool's description.
  /// If it ends in this tick: where it was in the one before, whose cell it ends in with all that is attached to it.
  std::optional<Vec3> came_from{};

  std::map<PlayerId, Sight> sight{};  ///< Those that are missing do not see it.
  PlayerId confidant{};               ///< Who may have its owner-only fields.

  [[nodiscard]] Sight sight_of(PlayerId player) const;
  bool operator==(const Snapshot&) const = default;
};

struct Biography {
  std::size_t pool = 0;  ///< Its place in the manifest.
  Tick born = 0;
  std::optional<Tick> ended{};
  Cause cause = Cause::released;
  std::map<Tick, Snapshot> changes{};

  /// Null before its birth and after its end.
  [[nodiscard]] const Snapshot* at(Tick tick) const;
  /// Whether `test` holds at any tick of its life from `first` to `last`.
  [[nodiscard]] bool ever(Tick first, Tick last, const std::function<bool(const Snapshot&)>& test) const;
};

class Model {
 public:
  /// `settings` must be the server's, and give a cell size.
  Model(World& world, const ServerSettings& settings);

  /// Call it after each of the server's ticks, before anything else is changed.
  void record_tick();

  [[nodiscard]] Tick tick() const { return tick_; }
  [[nodiscard]] Tick history_ticks() const { return static_cast<Tick>(settings_.history * manifest().tick_rate); }
  [[nodiscard]] const Manifest& manifest() const { return world_.manifest(); }
  [[nodiscard]] const std::map<ActorId, Biography>& lives() const { return lives_; }
  /// Null if there never was such a life.
  [[nodiscard]] const Biography* find(ActorId id) const;

 private:
  void observe(const Actor& actor);
  [[nodiscard]] Sight sight_of(const Snapshot& actor, const Player& player, bool at_any_distance) const;
  [[nodiscard]] bool open_to(const Snapshot& actor, Team team) const;
  [[nodiscard]] bool barred(const Snapshot& actor, PlayerId player) const;

  World& world_;
  ServerSettings settings_;
  Tick tick_ = 0;
  std::map<ActorId, Biography> lives_;
  std::map<ActorId, Snapshot> present_;  ///< Of the tick being recorded, with the lives that ended in it.
  std::map<PlayerId, Vec3> viewpoints_;  ///< Of the tick before.
  Subscription on_deactivate_;
};

}  // namespace tidepool::testing
