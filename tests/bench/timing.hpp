// Measures processor time, and takes quantiles of the samples.
#pragma once

#include <utility>
#include <vector>

namespace tidepool::bench {

/// The processor time of this thread, in seconds.
double thread_seconds();
/// The same for all threads together.
double process_seconds();

/// The processor time that `work` takes on this thread, in microseconds.
template <class Work>
double cpu_us(Work work) {
  const double start = thread_seconds();
  work();
  return (thread_seconds() - start) * 1e6;
}

/// Returns the sample that this fraction of them are below. There must be at least one.
double quantile(std::vector<double> samples, double fraction);
inline double median(std::vector<double> samples) { return quantile(std::move(samples), 0.5); }

}  // namespace tidepool::bench
