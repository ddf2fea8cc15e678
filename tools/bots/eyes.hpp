// What one mirror shows that is of interest to bots, gathered once a tick for all the bots that look through it.
#pragma once

#include "tidepool/client.hpp"

namespace tidepool::apps {

class Eyes {
 public:
  struct Sighting {
    Vec3 position{}, velocity{};
    PlayerId owner{};
    Team team = 0;  ///< Of the player whose pawn it is. Zero for any other actor.
  };

  /// The client must stay where it is, and outlive it.
  explicit Eyes(const Client& client) : client_(client) {}

  /// Call it after each poll of a client that has joined.
  void look();

  [[nodiscard]] const Client& client() const { return client_; }
  /// The AI and the players' pawns that have health left.
  [[nodiscard]] const std::vector<Sighting>& fighters() const { return fighters_; }
  [[nodiscard]] const std::vector<Sighting>& pickups() const { return pickups_; }
  /// Null in an open field.
  [[nodiscard]] const LevelGeometry* walls() const { return walls_.get(); }

 private:
  const Client& client_;
  std::vector<Sighting> fighters_, pickups_;
  std::shared_ptr<const LevelMesh> mesh_;
  std::shared_ptr<const LevelGeometry> walls_;
};

}  // namespace tidepool::apps
