#include "client/mirror/motion_history.hpp"

namespace tidepool::detail {
namespace {

Transform sample(const Space& space, const Motion& motion, Tick tick) {
  return {space.position_at(motion.position, tick), space.rotation_at(motion.rotation, tick)};
}

}  // namespace

void MotionHistory::record(const Motion& motion, Tick confirmed, Tick tick, Tick oldest, bool jumped) {
  if (!spans_.empty()) {
    Span& previous = spans_.back();
    if (previous.motion == motion) return;
    previous.last = std::max(previous.first, std::min(confirmed, tick - 1));
  }
  while (spans_.size() >= 2 && spans_[1].first <= oldest) spans_.pop_front();
  spans_.push_back({tick, tick, motion, jumped});
}

Transform MotionHistory::at(const Space& space, double tick) const {
  tick = std::max(tick, static_cast<double>(spans_.front().first));
  const auto whole = static_cast<Tick>(tick);
  std::size_t index = spans_.size() - 1;
  while (spans_[index].first > whole) --index;

  const Span& span = spans_[index];
  const bool leaving = index + 1 < spans_.size() && whole >= span.last;
  const Tick from = leaving ? span.last : whole;
  const Transform before = sample(space, span.motion, from);
  if (tick == static_cast<double>(from) || (leaving && spans_[index + 1].jumped)) return before;

  const Tick to = leaving ? spans_[index + 1].first : whole + 1;
  const Transform after = sample(space, spans_[leaving ? index + 1 : index].motion, to);
  const auto share = static_cast<float>((tick - static_cast<double>(from)) / static_cast<double>(to - from));
  return {lerp(before.position, after.position, share), blend(before.rotation, after.rotation, share)};
}

}  // namespace tidepool::detail
