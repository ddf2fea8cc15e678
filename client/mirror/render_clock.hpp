// Chooses the tick to draw: the server's clock as packets show it, less an interpolation delay for jitter and loss.
#pragma once

#include <optional>
#include <vector>

#include "common/base/ring.hpp"
#include "tidepool/time.hpp"

namespace tidepool::detail {

/// All durations are in ticks. It needs no packets of its own, and keeps running while none arrive.
class RenderClock {
 public:
  RenderClock(int tick_rate, double least_delay, double most_delay)
      : tick_rate_(tick_rate), least_delay_(least_delay), most_delay_(most_delay) {}

  /// Notes the arrival of a packet of that tick, for the next `advance`.
  void on_packet(Tick tick) { arrived_.push_back(tick); }
  /// Once a poll. `loss` is the fraction of packets that do not come.
  void advance(Time now, double loss);

  /// Each is zero until a packet has come.
  [[nodiscard]] double render() const { return render_; }
  /// The tick that the quickest packet would bring now.
  [[nodiscard]] double arriving() const { return samples_.empty() ? 0 : now_ - quickest_; }
  [[nodiscard]] double jitter() const { return jitter_; }

 private:
  struct Sample {
    double at = 0;
    double offset = 0;  ///< `at`, less the packet's tick.
  };

  void take_samples(double elapsed);
  void drop_old_samples();
  void measure();

  double tick_rate_;
  double least_delay_;
  double most_delay_;
  std::optional<Time> origin_;
  double now_ = 0;
  std::vector<Tick> arrived_;
  Ring<Sample> samples_;
  std::vector<double> sorted_;
  double quickest_ = 0;
  double jitter_ = 0;
  double render_ = 0;
};

}  // namespace tidepool::detail
