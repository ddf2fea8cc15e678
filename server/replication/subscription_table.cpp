#include "server/replication/subscription_table.hpp"

#include <utility>

#include "server/replication/reserve_sizes.hpp"

namespace tidepool::detail {

SubscriptionTable::SubscriptionTable() {
  arrays_.reserve(ReserveSizes::kHandles);
  subscriptions_.reserve(ReserveSizes::kHandles);
  pending_.reserve(ReserveSizes::kHandles / 64);
  free_handles_.reserve(ReserveSizes::kHandles);
  unsubscribes_.reserve(ReserveSizes::kHandles);
  unsubscribe_bytes_.reserve(kUnsubscribeBytes);
}

std::uint32_t SubscriptionTable::add(Page& page, Tick now) {
  if (free_handles_.empty()) {
    free_handles_.push_back(size());
    subscriptions_.emplace_back();
    arrays_.push_back(nullptr);
    unsubscribes_.emplace_back();
    pending_.resize((arrays_.size() + 63) / 64);
  }
  // Takes the lowest, since small handles are shorter on the wire.
  std::ranges::pop_heap(free_handles_, std::greater{});
  const std::uint32_t handle = free_handles_.back();
  free_handles_.pop_back();
  subscriptions_[handle] = {.page = &page, .owed = now, .entered = now};
  most_in_view_ = std::max(most_in_view_, static_cast<std::uint32_t>(size() - free_handles_.size() - unsubscribing_));
  set_pending(handle);
  return handle;
}

void SubscriptionTable::remove(std::uint32_t handle, Tick now, ReplicationContext& context) {
  PageSubscription& subscription = subscriptions_[handle];
  const KeyedArray& array = std::exchange(subscription.page, nullptr)->array;
  // A page that was never sent needs no unsubscribe. Otherwise a silent client would collect them without bound.
  if (std::exchange(arrays_[handle], nullptr) == nullptr) {
    free_handle(handle);
    return;
  }
  if (subscription.owed == 0) subscription.owed = now;
  subscription.unsubscribe_due = true;
  subscription.repeat = PageSubscription::Repeat::nothing;
  ++unsubscribing_;
  const ByteView block = array.unsubscribe_block(subscription.acked, subscription.entered, now, context.scratch);
  keep_unsubscribe(handle, now, block, context.compaction_buffer);
  set_pending(handle);
}

void SubscriptionTable::keep_unsubscribe(std::uint32_t handle, Tick now, ByteView block, Bytes& compacted) {
  if (unsubscribe_bytes_.size() + block.size() > unsubscribe_bytes_.capacity()) {
    compacted.clear();
    for (Unsubscribe& kept : unsubscribes_) {
      const ByteView bytes = ByteView(unsubscribe_bytes_).subspan(kept.first_byte, kept.size);
      kept.first_byte = compacted.size();
      compacted.insert(compacted.end(), bytes.begin(), bytes.end());
    }
    unsubscribe_bytes_.assign(compacted.begin(), compacted.end());
    // With half of the buffer free, the next compaction is far off.
    unsubscribe_bytes_.reserve(2 * compacted.size());
  }
  unsubscribes_[handle] = {now, unsubscribe_bytes_.size(), block.size()};
  unsubscribe_bytes_.insert(unsubscribe_bytes_.end(), block.begin(), block.end());
}

Record SubscriptionTable::unsubscribe_record(std::uint32_t handle, Tick now) const {
  const Unsubscribe& kept = unsubscribes_[handle];
  const ByteView block = ByteView(unsubscribe_bytes_).subspan(kept.first_byte, kept.size);
  return {.kind = RecordKind::unsubscribe, .handle = handle, .age = now - kept.tick, .bytes = block};
}

void SubscriptionTable::free_handle(std::uint32_t handle) {
  clear_pending(handle);
  unsubscribes_[handle] = {};
  free_handles_.push_back(handle);
  std::ranges::push_heap(free_handles_, std::greater{});
}

void SubscriptionTable::restart(std::uint32_t handle, Sequence next, Tick now) {
  PageSubscription& subscription = subscriptions_[handle];
  subscription.acked = kNoKey;
  subscription.rewind_to_acked();
  subscription.repaired = next;
  subscription.restarting = true;
  if (subscription.owed == 0) subscription.owed = now;
  set_pending(handle);
}

bool SubscriptionTable::resolve(const SentRecord& record, Tick key, bool arrived, const SentPacketWindow& window) {
  const Sequence sequence = window.first_sequence();
  PageSubscription& subscription = subscriptions_[record.handle];
  if (record.kind == SentRecord::Kind::fragment) {
    lost_fragment_ |= !arrived;
    return false;
  }
  if (std::exchange(lost_fragment_, false)) arrived = false;
  if (record.kind == SentRecord::Kind::unsubscribe) {
    subscription.unsubscribe_due = !arrived;
    if (!arrived) return false;
    --unsubscribing_;
    free_handle(record.handle);
    return false;
  }
  if (subscription.page == nullptr || key <= subscription.acked) return false;
  if (subscription.restarting && sequence < subscription.repaired) return false;
  // A block that arrived counts only if the client had its base.
  if (arrived && record.from <= subscription.acked) {
    subscription.acked = key;
    subscription.restarting = false;
    subscription.losses = 0;
    subscription.sent = std::max(subscription.sent, key);
    subscription.owed = std::max(subscription.owed, key + 1);
    return false;
  }
  // A lost block that was sent twice needs a repair only if its second copy is lost too.
  const bool resent = !arrived && record.kind == SentRecord::Kind::repeated_block && subscription.last_sent != sequence;
  if (resent || sequence < subscription.repaired) return false;
  subscription.keep_turn();
  subscription.rewind_to_acked();
  subscription.repaired = window.next_sequence();
  return true;
}

bool SubscriptionTable::defer(std::span<const std::uint32_t> handles) {
  bool lacks = false;
  for (const std::uint32_t handle : handles) {
    PageSubscription& subscription = subscriptions_[handle];
    subscription.repeat = PageSubscription::Repeat::nothing;
    ++subscription.waited;
    lacks |= subscription.page == nullptr || subscription.has_unsent();
  }
  return lacks;
}

}  // namespace tidepool::detail
