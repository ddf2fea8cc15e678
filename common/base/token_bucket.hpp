// A token bucket: it refills at a rate per second, and holds one second's worth.
#pragma once

#include <algorithm>

namespace tidepool::detail {

class TokenBucket {
 public:
  /// If `burst` is more than one second's worth, the bucket holds that much.
  explicit TokenBucket(double rate, double burst = 1) : rate_(rate), most_(std::max(rate, burst)), tokens_(most_) {}

  [[nodiscard]] double rate() const { return rate_; }
  /// Allows one more, outside the rate.
  void grant() { tokens_ = std::min(tokens_ + 1, most_); }

  /// `now` is in seconds. False if none is left.
  bool take(double now) {
    tokens_ = std::min(tokens_ + std::max(now - last_, 0.0) * rate_, most_);
    last_ = now;
    // The allowance keeps ten tenths from falling short of one.
    if (tokens_ < 1 - 1e-6) return false;
    tokens_ -= 1;
    return true;
  }

 private:
  double rate_;
  double most_;
  double tokens_;
  double last_ = 0;
};

}  // namespace tidepool::detail
