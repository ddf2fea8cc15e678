// Watches the memory and the tick time of a run in real time.
#pragma once

#include <array>

#include "tidepool/soak.hpp"

namespace tidepool::testing {

/// Of this process. Zero if it cannot be read.
double resident_mb();

class Gauge {
 public:
  /// A shorter run is still filling its pools and the model, so its memory is not judged.
  static constexpr double kLeastJudgedSeconds = 300;

  /// `duration` is the run's, in seconds.
  explicit Gauge(double duration) : interval_(std::max(duration / 240, 0.25)) {}

  /// `seconds` is from the start. It asks `memory` for megabytes when a sample is due.
  void note_tick(double seconds, double tick_ms, std::uint32_t clients, const std::function<double()>& memory);
  [[nodiscard]] SoakMeasures measures() const;
  [[nodiscard]] std::optional<Violation> judge(const SoakOptions& options) const;

 private:
  [[nodiscard]] double percentile(double share) const;

  double interval_;
  double seconds_ = 0;
  std::uint64_t ticks_ = 0;
  std::uint64_t unsampled_ticks_ = 0;
  double unsampled_ms_ = 0;
  double longest_ms_ = 0;
  std::array<std::uint64_t, 400> buckets_{};  ///< Each 5% wider than the last, from a microsecond.
  std::vector<SoakMeasures::Sample> samples_;
};

}  // namespace tidepool::testing
