// Histograms of how long ticks have taken since the start, in total and by phase.
#pragma once

#include <array>

#include "tidepool/server.hpp"

namespace tidepool::detail {

class TickMeter {
 public:
  static constexpr std::array kPhases{"receive", "simulate", "replicate", "send"};
  /// Seconds: the upper ends of all buckets but the last. Three are the periods of common tick rates.
  static constexpr std::array kBounds{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.0078, 0.0166, 0.0333, 0.1, 0.5};

  struct Histogram {
    std::array<std::uint64_t, kBounds.size() + 1> counts{};
    Time sum{};
  };

  void count(Time now, const TickTimes& times);

  [[nodiscard]] std::uint64_t ticks() const { return ticks_; }
  [[nodiscard]] const Histogram& whole() const { return whole_; }
  [[nodiscard]] const std::array<Histogram, kPhases.size()>& phases() const { return phases_; }
  /// The longest tick of the last one or two seconds.
  [[nodiscard]] Time worst_lately() const { return std::max(worst_, worst_before_); }

 private:
  std::uint64_t ticks_ = 0;
  Histogram whole_;
  std::array<Histogram, kPhases.size()> phases_;
  Time second_began_{};
  Time worst_{};
  Time worst_before_{};
};

}  // namespace tidepool::detail
