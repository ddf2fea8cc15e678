#include "client/mirror/motion_history.hpp"

namespace tidepool::detail {
namespace {

Vec3 as_offset(Vec3 sent, const Frame& frame) {
  if (!frame.parent) return sent;
  const Vec3 factor = offset_factor(frame.socket);
  return {sent.x / factor.x, sent.y / factor.y, sent.z / factor.z};
}

}  // namespace

Transform MotionHistory::Span::sample(const Space& space, Tick tick) const {
  return {as_offset(space.position_at(motion.position, tick), frame), space.rotation_at(motion.rotation, tick),
          frame.scale};
}

Vec3 MotionHistory::rate(const Space& space) const {
  return as_offset(space.rate_of(spans_.back().motion.position), spans_.back().frame);
}

void MotionHistory::record(const Motion& motion, const Frame& frame, Tick confirmed, Tick tick, Tick oldest,
                           bool teleported) {
  if (!spans_.empty()) {
    Span& previous = spans_.back();
    if (previous.motion == motion && previous.frame.parent == frame.parent && previous.frame.socket == frame.socket) {
      previous.frame.scale = frame.scale;
      return;
    }
    previous.last = std::max(previous.first, std::min(confirmed, tick - 1));
    teleported = teleported || !previous.frame.same_socket(frame);
  }
  while (spans_.size() >= 2 && spans_[1].first <= oldest) spans_.pop_front();
  spans_.push_back({tick, tick, motion, frame, teleported});
}

std::size_t MotionHistory::index_at(double tick) const {
  std::size_t index = spans_.size() - 1;
  while (index > 0 && static_cast<double>(spans_[index].first) > tick) --index;
  return index;
}

Transform MotionHistory::at(const Space& space, double tick) const {
  tick = std::max(tick, static_cast<double>(spans_.front().first));
  const auto whole = static_cast<Tick>(tick);
  const std::size_t index = index_at(tick);

  const Span& span = spans_[index];
  const bool leaving = index + 1 < spans_.size() && whole >= span.last;
  const Tick from = leaving ? span.last : whole;
  const Transform before = span.sample(space, from);
  if (tick == static_cast<double>(from) || (leaving && spans_[index + 1].teleported)) return before;

  const Tick to = leaving ? spans_[index + 1].first : whole + 1;
  const Transform after = spans_[leaving ? index + 1 : index].sample(space, to);
  const auto fraction = static_cast<float>((tick - static_cast<double>(from)) / static_cast<double>(to - from));
  return {lerp(before.position, after.position, fraction), blend(before.rotation, after.rotation, fraction),
          before.scale};
}

}  // namespace tidepool::detail
