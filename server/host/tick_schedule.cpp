#include "server/host/tick_schedule.hpp"

namespace tidepool::detail {
namespace {

constexpr std::int64_t kSecond = Time(std::chrono::seconds(1)).count();

}  // namespace

// Whole seconds are kept apart from the rest, here and below, so that the products cannot overflow.
Time TickSchedule::deadline() const {
  return start_ + Time(slot_ / rate_ * kSecond + (slot_ % rate_ * kSecond + rate_ - 1) / rate_);
}

void TickSchedule::begin_tick(Time now) {
  const std::int64_t elapsed = (now - start_).count();
  const std::int64_t newest_due = elapsed / kSecond * rate_ + elapsed % kSecond * rate_ / kSecond;
  const std::int64_t behind = newest_due - slot_;
  if (behind > 0) ++late_;
  if (behind > kMaxCatchUp) {
    dropped_ += static_cast<std::uint64_t>(behind - kMaxCatchUp);
    slot_ = newest_due - kMaxCatchUp;
  }
  ++slot_;
}

}  // namespace tidepool::detail
