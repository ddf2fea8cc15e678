// The server's own settings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tidepool/time.hpp"

namespace tidepool {

/// What only the server needs to know.
struct ServerSettings {
  std::uint32_t max_players = 64;
  /// State bytes a second for each client, at least 1000. Zero lifts the budget.
  std::uint32_t budget_bytes_per_second = 256'000;
  /// Whether a client's budget falls to what its link carries, and rises again with it.
  bool congestion_control = true;
  /// The side of an interest cell, in metres. Zero means half the view radius, or no cells if all see everything.
  float cell_size = 0;
  /// Metres. A cell whose centre is further from a player is sent only each `far_interval`, where that saves bytes.
  /// Zero is never.
  float far_distance = 0;
  /// Seconds, up to 2.
  double far_interval = 0.25;
  /// Seconds, from 0.5 to 60, for which a removal's cause and last state wait for a client that is behind.
  double history = 3;
  /// Seconds of silence, from 1 to 3600, after which a client is dropped.
  double timeout = 30;
  /// Seconds of silence, up to 3600, within which a client may resume over a new connection. Its player and pawn stay
  /// for that long, or for `timeout` if that is longer. Unset is `timeout`, and zero is never.
  std::optional<double> resume_grace{};
  /// Seconds, up to 2, that a query may go back to see the world as a player did. Zero keeps no history.
  double max_rewind = 0.5;
  /// Metres. `Actor::set_position` or `set_transform` over more than this is a teleport. Zero is never.
  float teleport_distance = 5;
  /// An array carries a checksum once it has sent this many bytes for each of its items, or for four if it has fewer.
  /// Zero is never.
  std::uint32_t checksum_spacing = 128;
  /// Connections from one IP address that are half open, have said nothing, or are closing. From 1 to 4095.
  std::uint32_t max_pending_per_address = 256;
  /// Places beyond `max_players` that only players from `World::add_player` can take, up to 4000.
  std::uint32_t bot_slots = 0;
  /// Seconds, from 0.1 to 3600, after which a client whose join the rules have deferred is turned away.
  double admit_timeout = 10;
  /// Seconds, up to 3600, for which `run_server` waits for jobs when it stops.
  double stop_timeout = 20;
  /// Seeds `World::random`. Unset, each server draws its own and logs it. Set it for a run that repeats.
  std::optional<std::uint64_t> seed{};

  /// Where the counters start. Tests and soaks set them just below their wraps.
  Tick first_tick = 1;
  std::uint32_t first_generation = 1;
  std::uint16_t first_sequence = 0;

  /// In a process that hosts many matches, the launcher puts this match's name here. Otherwise it is empty.
  std::string match{};

  /// How many players, with and without clients, there can be at once.
  [[nodiscard]] std::uint32_t player_slots() const { return max_players + bot_slots; }
  bool operator==(const ServerSettings&) const = default;
};

}  // namespace tidepool
