#include "tools/soak/run/perf_monitor.hpp"

#include <unistd.h>

#include <fstream>

namespace tidepool::testing {
namespace {

constexpr double kFirstBucketMs = 1e-3;
constexpr double kBucketGrowth = 1.05;

/// By least squares.
double trend_mb_per_second(std::span<const SoakMeasures::Sample> samples) {
  double mean_seconds = 0;
  for (const auto& sample : samples) mean_seconds += sample.seconds / static_cast<double>(samples.size());
  double rise = 0, run = 0;
  for (const auto& sample : samples) {
    rise += (sample.seconds - mean_seconds) * (sample.resident_mb - samples.front().resident_mb);
    run += (sample.seconds - mean_seconds) * (sample.seconds - mean_seconds);
  }
  return run > 0 ? rise / run : 0;
}

}  // namespace

double resident_mb() {
  double all_pages = 0, resident_pages = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

void PerfMonitor::note_tick(double seconds, double tick_ms, std::uint32_t clients,
                            const std::function<double()>& memory) {
  const double bucket = std::ceil(std::log(std::max(tick_ms / kFirstBucketMs, 1.0)) / std::log(kBucketGrowth));
  ++buckets_[std::min(static_cast<std::size_t>(bucket), buckets_.size() - 1)];
  longest_ms_ = std::max(longest_ms_, tick_ms);
  seconds_ = seconds;
  ++ticks_;
  ++unsampled_ticks_;
  unsampled_ms_ += tick_ms;
  if (seconds < (samples_.empty() ? 0 : samples_.back().seconds) + interval_) return;
  samples_.push_back({seconds, memory(), unsampled_ms_ / static_cast<double>(unsampled_ticks_), clients});
  unsampled_ticks_ = 0;
  unsampled_ms_ = 0;
}

double PerfMonitor::percentile(double fraction) const {
  std::size_t bucket = 0;
  for (std::uint64_t count = buckets_[0]; static_cast<double>(count) < fraction * static_cast<double>(ticks_);)
    count += buckets_[++bucket];
  return std::min(kFirstBucketMs * std::pow(kBucketGrowth, static_cast<double>(bucket)), longest_ms_);
}

SoakMeasures PerfMonitor::measures() const {
  SoakMeasures measures{
      .samples = samples_,
      .memory_trend_mb_per_minute = 60 * trend_mb_per_second(std::span(samples_).subspan(samples_.size() / 2)),
      .tick_p50_ms = percentile(0.5),
      .tick_p99_ms = percentile(0.99),
      .tick_max_ms = longest_ms_,
      .ticks_per_second = seconds_ > 0 ? static_cast<double>(ticks_) / seconds_ : 0};
  for (const auto& sample : samples_)
    measures.peak_resident_mb = std::max(measures.peak_resident_mb, sample.resident_mb);
  return measures;
}

std::optional<Violation> PerfMonitor::check_limits(const SoakOptions& options) const {
  const SoakMeasures measured = measures();
  if (options.max_tick_ms && measured.tick_p99_ms > *options.max_tick_ms) {
    return Violation{.check = SoakCheck::tick_time,
                     .what = "over 1% of ticks took longer than max_tick_ms",
                     .field = "the 99th percentile, in ms",
                     .server_value = std::to_string(measured.tick_p99_ms)};
  }
  if (seconds_ < kLeastCheckedSeconds) return {};
  const double growth = measured.memory_trend_mb_per_minute * seconds_ / 120;
  const double halfway = samples_[samples_.size() / 2].resident_mb;
  if (growth <= options.max_memory_growth * halfway) return {};
  return Violation{
      .check = SoakCheck::memory,
      .what = "memory grew by more than max_memory_growth in the second half of the run",
      .field = "megabytes",
      .server_value = std::to_string(std::lround(growth)) + " more than " + std::to_string(std::lround(halfway))};
}

}  // namespace tidepool::testing
