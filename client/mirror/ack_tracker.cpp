#include "client/mirror/ack_tracker.hpp"

namespace tidepool::detail {
namespace {

/// Acks leave out ranges that end this many packets back, since many earlier acks have named them.
constexpr Sequence kAckReach = 256;
/// A packet counts as lost once this many later ones have been sent.
constexpr Sequence kOvertakenBy = 8;
constexpr double kLossWindow = 128;

}  // namespace

const AckTracker::Receipt* AckTracker::find(Sequence sequence) const {
  const Receipt& receipt = window_[window_place(sequence)];
  return receipt.sequence == sequence ? &receipt : nullptr;
}

bool AckTracker::is_new(Sequence sequence) const {
  return sequence > newest_ - kPacketWindow && find(sequence) == nullptr;
}

void AckTracker::add_to_ranges(Sequence sequence) {
  auto older = std::ranges::find_if(ranges_, [&](const Ack::Range& range) { return range.last < sequence; });
  if (older == ranges_.end() || older->last + 1 < sequence) older = ranges_.insert(older, {sequence, sequence});
  older->last = sequence;
  if (older != ranges_.begin() && std::prev(older)->first == sequence + 1) {
    std::prev(older)->first = older->first;
    ranges_.erase(older);
  }
  while (ranges_.size() > Ack::kMaxRanges || (ranges_.size() > 1 && ranges_.back().last < newest_ - kAckReach))
    ranges_.pop_back();
  ranges_.back().first = std::max(ranges_.back().first, newest_ - kPacketWindow);
}

/// Packets of ticks that the server calls settled do not matter any more, whether they came or not.
void AckTracker::skip_settled() {
  for (Sequence sequence = std::max(accounted_ + 1, newest_ - kPacketWindow + 1); sequence <= newest_; ++sequence) {
    const Receipt* receipt = find(sequence);
    if (receipt == nullptr) continue;
    if (receipt->tick > complete_) {
      if (receipt->first && receipt->tick == complete_ + 1) accounted_ = sequence - 1;
      return;
    }
    accounted_ = sequence;
  }
}

void AckTracker::count_losses() {
  for (counted_ = std::max(counted_, newest_ - kAckReach); counted_ < newest_ - kOvertakenBy;) {
    count_ = std::min(count_ + 1, kLossWindow);
    loss_ += ((find(++counted_) == nullptr ? 1 : 0) - loss_) / count_;
  }
}

void AckTracker::count_rebuilt(std::uint64_t total) {
  for (; rebuilt_ < total; ++rebuilt_) loss_ = std::min(loss_ + 1 / std::max(count_, 1.0), 1.0);
}

void AckTracker::add(const PacketHeader& header) {
  window_[window_place(header.sequence)] = {header.sequence, header.tick, header.first, header.last && !header.behind};
  newest_ = std::max(newest_, header.sequence);
  add_to_ranges(header.sequence);
  count_losses();

  complete_ = std::max(complete_, header.settled);
  skip_settled();
  for (const Receipt* next = find(accounted_ + 1); next != nullptr; next = find(++accounted_ + 1)) {
    if (next->completes) complete_ = std::max(complete_, next->tick);
  }
}

Ack AckTracker::ack() const {
  Ack ack;
  ack.count = ranges_.size();
  ack.rebuilt = static_cast<std::uint8_t>(rebuilt_);
  std::ranges::copy(ranges_, ack.ranges.begin());
  return ack;
}

}  // namespace tidepool::detail
