// Samples a client's statistics over the last 15 seconds, for the graphs.
#pragma once

#include <map>

#include "tidepool/client.hpp"

namespace tidepool::view {

class StatsHistory {
 public:
  static constexpr Time kInterval = std::chrono::milliseconds(250);
  /// 15 seconds. The newest comes last.
  using Graph = std::array<float, 60>;

  /// Call it once a frame.
  void update(const Client& client, Time now);
  /// Bytes a second, over about the last two seconds.
  [[nodiscard]] double rate_of(std::string_view pool) const;

  Graph round_trip{}, jitter{}, delay{};  ///< Milliseconds.
  Graph loss{};                           ///< Percent.
  Graph received{}, sent{};               ///< Kilobytes a second, over about the last second.
  Graph corrections{};                    ///< In each interval.

 private:
  struct PoolRate {
    std::uint64_t bytes = 0;
    double rate = 0;
  };

  std::optional<Time> sampled_;
  ClientStats before_;
  std::map<std::string, PoolRate, std::less<>> traffic_;
};

}  // namespace tidepool::view
