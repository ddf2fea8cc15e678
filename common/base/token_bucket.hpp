// A rate limit: so many a second, and a second's worth at once.
#pragma once

#include <algorithm>

namespace tidepool::detail {

class TokenBucket {
 public:
  explicit TokenBucket(double rate) : rate_(rate), tokens_(std::max(rate, 1.0)) {}

  /// `now` is in seconds. False if none is left.
  bool take(double now) {
    tokens_ = std::min(tokens_ + std::max(now - last_, 0.0) * rate_, std::max(rate_, 1.0));
    last_ = now;
    // The allowance keeps ten tenths from falling short of one.
    if (tokens_ < 1 - 1e-6) return false;
    tokens_ -= 1;
    return true;
  }

 private:
  double rate_;
  double tokens_;
  double last_ = 0;
};

}  // namespace tidepool::detail
