// Compares mirrors, read through the public SDK, with the trace's own floats.
#pragma once

#include <map>
#include <unordered_map>

#include "tests/bench/trace_game.hpp"
#include "tidepool/client.hpp"

namespace tidepool::bench {

class Freshness {
 public:
  Freshness(const TraceSchema& game, const std::vector<ActorId>& actors, const yardstick::Header& header)
      : game_(game), actors_(actors), radius_(header.view_radius) {}

  /// Moves the truth on by one tick that the server has already played.
  void advance(const Records& records);
  /// Samples each actor that the client, looking from the trace's actor `eye`, should have. An actor that it still has
  /// after its deactivation counts as a miss.
  void check(const Client& client, std::uint32_t eye);

  [[nodiscard]] double fresh_share() const;
  [[nodiscard]] double max_error_m() const { return max_error_m_; }
  [[nodiscard]] double max_yaw_error_deg() const { return max_yaw_error_deg_; }
  /// The most ticks in a row for which one client's sample of one actor was a miss, and its state no newer.
  [[nodiscard]] Tick stalest() const { return stalest_; }

 private:
  struct Miss {
    Tick confirmed = 0, first = 0, last = 0;
  };

  void count_miss(std::uint32_t eye, ActorId actor, Tick confirmed);
  bool matches(const ActorView& actor, const yardstick::Record& truth);

  const TraceSchema& game_;
  const std::vector<ActorId>& actors_;  ///< By trace id.
  float radius_;
  std::vector<yardstick::Record> alive_;
  std::unordered_map<ActorId, std::size_t> places_;
  std::map<std::uint32_t, std::unordered_map<ActorId, Miss>> runs_;  ///< By eye.
  Tick ticks_ = 0;
  Tick stalest_ = 0;
  std::uint64_t samples_ = 0;
  std::uint64_t misses_ = 0;
  double max_error_m_ = 0;
  double max_yaw_error_deg_ = 0;
};

}  // namespace tidepool::bench
