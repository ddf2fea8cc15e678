// The recent lines of one actor.
#pragma once

#include "common/base/ring.hpp"
#include "common/keyed/motion.hpp"

namespace tidepool::detail {

class MotionHistory {
 public:
  void clear() { spans_.clear(); }
  [[nodiscard]] bool empty() const { return spans_.empty(); }
  [[nodiscard]] const Motion& newest() const { return spans_.back().motion; }

  /// `motion` holds at `tick`; the one before it is known to have held through `confirmed`.
  /// What was over before `oldest` is dropped. With `jumped`, it was nowhere between the two.
  void record(const Motion& motion, Tick confirmed, Tick tick, Tick oldest, bool jumped = false);

  /// Position and rotation. Across ticks of which nothing is known, it blends from one side to the other.
  [[nodiscard]] Transform at(const Space& space, double tick) const;

 private:
  struct Span {
    Tick first = 0;
    Tick last = 0;  ///< Not used for the newest, which is open.
    Motion motion{};
    bool jumped = false;
  };

  Ring<Span> spans_;
};

}  // namespace tidepool::detail
