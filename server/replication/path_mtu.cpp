#include "server/replication/path_mtu.hpp"

#include <algorithm>

namespace tidepool::detail {
namespace {

/// An outage loses packets of every size, so only the first few losses of a run count.
constexpr int kCountedOfARun = 3;
constexpr std::ptrdiff_t kLossesToShrink = 6;
/// Sizes this close count as the same, since dropping a client needs clearer evidence than shrinking its packets.
constexpr std::size_t kSimilarBytes = 64;
/// Large packets are tried again after this long, and then after twice as long each time.
constexpr int kFirstHoldSeconds = 5, kLongestHoldSeconds = 80;

}  // namespace

PathMtu::PathMtu(int tick_rate) : tick_rate_(tick_rate) { lost_.reserve(kMostLost); }

void PathMtu::on_lost(std::size_t bytes, Tick now) {
  const bool large = bytes > kSmallPacket;
  if (large && hold_seconds_ > 0) {
    if (now >= small_until_) shrink(now);
  } else if (bytes > kMaxHeaderBytes && run_++ < kCountedOfARun && lost_.size() < kMostLost) {
    lost_.push_back(static_cast<std::uint16_t>(bytes));
    full_since_ = now;
  }
}

void PathMtu::clear_through(std::size_t bytes, Tick now) {
  run_ = 0;
  std::erase_if(lost_,
                [bytes](std::size_t lost) { return lost <= bytes + (lost <= kSmallPacket ? kSimilarBytes : 0); });
  if (std::ranges::count_if(lost_, [](std::size_t lost) { return lost > kSmallPacket; }) < kLossesToShrink) {
    hold_seconds_ = 0;
    small_until_ = 0;
  } else if (hold_seconds_ == 0) {
    shrink(now);
  }
}

void PathMtu::shrink(Tick now) {
  hold_seconds_ = std::clamp(2 * hold_seconds_, kFirstHoldSeconds, kLongestHoldSeconds);
  small_until_ = now + Tick{hold_seconds_} * tick_rate_;
}

}  // namespace tidepool::detail
