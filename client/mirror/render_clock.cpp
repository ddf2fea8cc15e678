#include "client/mirror/render_clock.hpp"

#include "common/base/ticks.hpp"

namespace tidepool::detail {
namespace {

constexpr double kClockWindowSeconds = 4;
constexpr std::size_t kMostClockSamples = 1024;
/// The delay covers this fraction of packets.
constexpr double kCoveredFraction = 0.97;
/// A longer wait between polls is the client's own stall, and says nothing of the link.
constexpr double kOwnStallSeconds = 0.15;
/// When every packet for this long is later than the delay can cover, the path or the server's clock has changed.
constexpr double kShiftSeconds = 0.3;
constexpr double kSnapSeconds = 0.5;
constexpr double kMostSlew = 0.1;
/// A small error is worked off in about this time.
constexpr double kSlewSeconds = 0.5;

/// A lost delta comes again, or is rebuilt from parity, with the next tick's packets.
double loss_allowance(double loss) {
  if (loss > 0.15) return 2;
  return loss > 0.002 ? 1 : 0;
}

}  // namespace

void RenderClock::take_samples(double elapsed) {
  std::ranges::sort(arrived_, std::greater{});
  arrived_.erase(std::unique(arrived_.begin(), arrived_.end()), arrived_.end());
  if (elapsed > kOwnStallSeconds * tick_rate_) arrived_.resize(1);
  for (const Tick tick : arrived_) samples_.push_back({now_, now_ - static_cast<double>(tick)});
  arrived_.clear();
}

void RenderClock::drop_old_samples() {
  while (samples_.size() > kMostClockSamples || samples_.front().at < now_ - kClockWindowSeconds * tick_rate_)
    samples_.pop_front();
  std::size_t first_late = samples_.size();
  while (first_late > 0 && samples_[first_late - 1].offset > quickest_ + most_delay_) --first_late;
  if (first_late == samples_.size() || samples_[first_late].at > now_ - kShiftSeconds * tick_rate_) return;
  for (; first_late > 0; --first_late) samples_.pop_front();
}

void RenderClock::measure() {
  sorted_.clear();
  for (std::size_t i = 0; i < samples_.size(); ++i) sorted_.push_back(samples_[i].offset);
  const auto slow =
      sorted_.begin() + static_cast<std::ptrdiff_t>(kCoveredFraction * static_cast<double>(sorted_.size()));
  std::ranges::nth_element(sorted_, slow);
  quickest_ = *std::min_element(sorted_.begin(), slow + 1);
  jitter_ = *slow - quickest_;
}

void RenderClock::advance(Time now, double loss) {
  if (!origin_) origin_ = now;
  const double elapsed = std::max(to_seconds(now - *origin_) * tick_rate_ - now_, 0.0);
  const bool started = !samples_.empty();
  now_ += elapsed;
  if (!arrived_.empty()) {
    take_samples(elapsed);
    drop_old_samples();
    measure();
  }
  if (samples_.empty()) return;

  // The delay is at least one tick, so that there are two ticks to interpolate between.
  const double wanted = arriving() - std::clamp(1 + jitter_ + loss_allowance(loss), least_delay_, most_delay_);
  render_ += elapsed;
  const double error = wanted - render_;
  if (!started || std::abs(error) > kSnapSeconds * tick_rate_) {
    render_ = wanted;
  } else {
    const double fraction = std::min(elapsed / (kSlewSeconds * tick_rate_), 1.0);
    render_ += std::clamp(error * fraction, -kMostSlew * elapsed, kMostSlew * elapsed);
  }
}

}  // namespace tidepool::detail
