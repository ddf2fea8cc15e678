#include "server/host/tick_meter.hpp"

#include <utility>

#include "common/base/ticks.hpp"

namespace tidepool::detail {
namespace {

void observe(TickMeter::Histogram& histogram, Time took) {
  const auto& bounds = TickMeter::kBounds;
  ++histogram.counts[static_cast<std::size_t>(std::ranges::lower_bound(bounds, to_seconds(took)) - bounds.begin())];
  histogram.sum += took;
}

}  // namespace

void TickMeter::count(Time now, const TickTimes& times) {
  const std::array each{times.receive, times.simulate, times.replicate, times.send};
  Time took{};
  for (std::size_t phase = 0; phase < each.size(); ++phase) {
    observe(phases_[phase], each[phase]);
    took += each[phase];
  }
  observe(whole_, took);
  ++ticks_;
  if (now - second_began_ >= std::chrono::seconds(1)) {
    second_began_ = now;
    worst_before_ = std::exchange(worst_, {});
  }
  worst_ = std::max(worst_, took);
}

}  // namespace tidepool::detail
