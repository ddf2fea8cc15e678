// Measures the memory and the tick time of a real-time run, and checks them against the options' limits.
#pragma once

#include <array>

#include "tidepool/soak.hpp"

namespace tidepool::testing {

/// Returns this process's resident memory, or zero if it cannot be read.
double resident_mb();

class PerfMonitor {
 public:
  /// A shorter run is still filling its pools and the model, so its memory is not judged.
  static constexpr double kLeastCheckedSeconds = 300;

  /// `duration` is the length of the run, in seconds.
  explicit PerfMonitor(double duration) : interval_(std::max(duration / 240, 0.25)) {}

  /// `seconds` is from the start. It asks `memory` for megabytes when a sample is due.
  void note_tick(double seconds, double tick_ms, std::uint32_t clients, const std::function<double()>& memory);
  [[nodiscard]] SoakMeasures measures() const;
  [[nodiscard]] std::optional<Violation> check_limits(const SoakOptions& options) const;

 private:
  [[nodiscard]] double percentile(double fraction) const;

  double interval_;
  double seconds_ = 0;
  std::uint64_t ticks_ = 0;
  std::uint64_t unsampled_ticks_ = 0;
  double unsampled_ms_ = 0;
  double longest_ms_ = 0;
  /// A histogram of tick times from a microsecond, each bucket 5% wider than the last.
  std::array<std::uint64_t, 400> buckets_{};
  std::vector<SoakMeasures::Sample> samples_;
};

}  // namespace tidepool::testing
