#include "tests/bench/timing.hpp"

#include <algorithm>
#include <ctime>

namespace tidepool::bench {
namespace {

double seconds_of(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

}  // namespace

double thread_seconds() { return seconds_of(CLOCK_THREAD_CPUTIME_ID); }
double process_seconds() { return seconds_of(CLOCK_PROCESS_CPUTIME_ID); }

double quantile(std::vector<double> samples, double fraction) {
  const auto place =
      std::min(static_cast<std::size_t>(fraction * static_cast<double>(samples.size())), samples.size() - 1);
  const auto found = samples.begin() + static_cast<std::ptrdiff_t>(place);
  std::ranges::nth_element(samples, found);
  return *found;
}

}  // namespace tidepool::bench
