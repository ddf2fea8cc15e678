// What a client measures.
#pragma once

#include <cstdint>

#include "tidepool/time.hpp"

namespace tidepool {

/// Counts are totals since the start. The link's figures follow the last few seconds in which state came.
struct ClientStats {
  std::uint64_t bytes_received = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t state_packets = 0;
  std::size_t arrays = 0;  ///< Keyed arrays that are in view now.
  std::size_t lives = 0;   ///< Entities in memory now: the world, players, actors, items and those just removed.

  Time round_trip{};           ///< With the waits for the server's tick and for this client's poll.
  Time jitter{};               ///< How much later the slow packets arrive than the quickest.
  double loss = 0;             ///< The fraction of state packets that were lost.
  Time interpolation_delay{};  ///< How far `render_time` is behind the state that the quickest packets bring.
  Time silence{};              ///< Since anything came from the server.
  std::uint64_t resumes = 0;

  std::uint64_t checksums = 0;            ///< Of arrays, compared with the mirror.
  std::uint64_t checksum_mismatches = 0;  ///< Times that an array was found wrong. Any is a fault, in code or memory.
  std::size_t doubted_arrays = 0;         ///< Arrays that failed a checksum and await a new snapshot.

  std::uint64_t inputs_sent = 0;
  std::uint64_t predicted_steps = 0;  ///< Replays are not counted.
  std::uint64_t corrections = 0;      ///< Times that the server's pawn differed from the predicted one.
  std::uint64_t predictions = 0;      ///< Predicted activations.
  std::uint64_t withdrawals = 0;
};

}  // namespace tidepool
