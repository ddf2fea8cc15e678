// The history of one value: each change, with the tick at which it happened.
#pragma once

#include <algorithm>
#include <vector>

#include "tidepool/time.hpp"

namespace tidepool::testing {

template <class T>
class Timeline {
 public:
  /// Ticks must not decrease. Returns false if the value is unchanged.
  bool note(Tick tick, const T& value) {
    if (!changes_.empty() && changes_.back().value == value) return false;
    changes_.push_back({tick, value});
    return true;
  }

  /// A tick before the first recorded one gets the first value. At least one must have been recorded.
  [[nodiscard]] const T& at(Tick tick) const { return place_of(tick)->value; }
  [[nodiscard]] bool changed_between(Tick first, Tick last) const { return place_of(first) != place_of(last); }

  void forget_before(Tick tick) {
    if (!changes_.empty()) changes_.erase(changes_.begin(), place_of(tick));
  }

 private:
  struct Change {
    Tick tick;
    T value;
  };

  [[nodiscard]] auto place_of(Tick tick) const {
    auto later = changes_.end();
    // Most questions are about the last few ticks.
    for (int steps = 0; steps < 8 && later != changes_.begin(); ++steps) {
      if ((--later)->tick <= tick) return later;
    }
    later = std::ranges::upper_bound(changes_.begin(), later, tick, {}, &Change::tick);
    return later == changes_.begin() ? later : later - 1;
  }

  std::vector<Change> changes_;
};

}  // namespace tidepool::testing
