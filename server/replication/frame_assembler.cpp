#include "server/replication/frame_assembler.hpp"

#include <utility>

namespace tidepool::detail {
namespace {

/// A snapshot up to this size is sent twice on a lossy link. That covers a new page's first actors, but not a join.
constexpr std::size_t kMostRepeatedSnapshotBytes = 256;

}  // namespace

void FrameAssembler::write_delta(std::uint32_t handle, const KeyedArray::Delta& delta, SentRecord::Kind kind) {
  const Tick age = now_ - delta.key;
  const SentRecord sent = SentRecord::of(handle, kind, delta.base, static_cast<std::uint32_t>(age));
  subscriptions_[handle].last_sent = frame_.add({.handle = handle, .age = age, .bytes = delta.bytes}, sent);
}

void FrameAssembler::write_catch_up(std::uint32_t handle, bool twice) {
  PageSubscription& subscription = subscriptions_[handle];
  KeyedArray& array = subscription.page->array;
  const auto snapshot = [&] { return context_.snapshot(array, subscription.sent, subscription.entered, now_); };
  std::size_t first = array.first_delta_after(subscription.sent);
  if (first < array.delta_count() && (!subscription.distant || array.delta_bytes(first) < snapshot().size())) {
    for (; first < array.delta_count(); ++first) write_delta(handle, array.delta(first));
    subscription.sent = array.key();
    return;
  }
  const ByteView bytes = snapshot();
  if (twice && bytes.size() <= kMostRepeatedSnapshotBytes) subscription.repeat = Repeat::snapshot;
  const SentRecord::Kind kind =
      subscription.repeat == Repeat::snapshot ? SentRecord::Kind::repeated_block : SentRecord::Kind::block;
  subscription.last_sent = frame_.add({.kind = RecordKind::snapshot, .handle = handle, .bytes = bytes},
                                      SentRecord::of(handle, kind, subscription.sent));
  subscription.sent = now_;
}

void FrameAssembler::write_page(std::uint32_t handle, bool twice) {
  PageSubscription& subscription = subscriptions_[handle];
  subscription.last_wait = std::exchange(subscription.waited, 0);
  if (subscription.page == nullptr) {
    frame_.add(subscriptions_.unsubscribe_record(handle, now_), SentRecord::of(handle, SentRecord::Kind::unsubscribe));
    subscription.unsubscribe_due = false;
    return;
  }

  KeyedArray& array = subscription.page->array;
  subscriptions_.mark_known(handle, array);
  const KeyedArray::Delta& latest = array.latest_delta();
  const bool confirms = subscription.repeat == Repeat::nothing && subscription.sent >= latest.key;
  Repeat repeat = std::exchange(subscription.repeat, Repeat::nothing);
  if (!twice || subscription.acked >= subscription.sent) repeat = Repeat::nothing;
  if (repeat == Repeat::snapshot) subscription.sent = subscription.acked;
  if (repeat == Repeat::delta) {
    const std::size_t back = latest.key == subscription.sent ? 1 : 2;
    if (array.delta_count() >= back) write_delta(handle, array.delta(array.delta_count() - back));
  }
  if (subscription.sent < latest.key && subscription.sent >= latest.base) {
    subscription.repeat = twice ? Repeat::delta : Repeat::nothing;
    write_delta(handle, latest, twice ? SentRecord::Kind::repeated_block : SentRecord::Kind::block);
    subscription.sent = latest.key;
  } else if (subscription.sent < latest.key) {
    write_catch_up(handle, twice && repeat != Repeat::snapshot);
  } else if (confirms) {
    // An empty snapshot says "unchanged". It starts from the page's own key, so that all clients share it, and so that
    // no confirmation depends on another.
    const ByteView bytes = context_.snapshot(array, latest.key, 0, now_);
    frame_.add_untracked({.kind = RecordKind::snapshot, .handle = handle, .bytes = bytes});
    subscription.confirmed = now_;
  }
  subscription.distant = false;
}

void FrameAssembler::write_latest_deltas() {
  // Locals stay in registers, where members would be loaded again after each write of bytes.
  FrameWriter& frame = frame_;
  const SubscriptionTable& subscriptions = subscriptions_;
  std::vector<std::uint32_t>& due = context_.due;
  auto handle = due.begin();
  for (bool room = has_room(); room && handle != due.end(); ++handle) {
    if (const KeyedArray* array = subscriptions.known_array(*handle); array != nullptr) [[likely]] {
      // The scan found that all deltas fit the budget, so the room needs checking only after a new packet starts.
      if (frame.add_delta(*handle, array->latest_delta())) continue;
      write_delta(*handle, array->latest_delta());
    } else {
      write_page(*handle, false);
    }
    room = has_room();
  }
  due.erase(due.begin(), handle);
}

void FrameAssembler::write_match_results() {
  std::erase_if(context_.due, [this](std::uint32_t handle) {
    if (!outlasts_match(subscriptions_[handle].page) || !frame_.window_has_room()) return false;
    write_page(handle, false);
    return true;
  });
}

void FrameAssembler::write_own(const SendScheduler& scheduler) {
  const std::size_t before = budget_.total > 0 ? frame_.byte_count() : 0;
  const auto spent = [&] { return static_cast<double>(frame_.byte_count() - before); };
  std::erase_if(context_.due, [&](std::uint32_t handle) {
    if (!scheduler.is_own(handle) || spent() >= budget_.own + kMaxHeaderBytes || !frame_.window_has_room())
      return false;
    write_page(handle, false);
    return true;
  });
  budget_.own -= spent();
}

void FrameAssembler::write_due(bool twice) {
  std::vector<std::uint32_t>& due = context_.due;
  auto handle = due.begin();
  for (; handle != due.end() && has_room(); ++handle) write_page(*handle, twice);
  due.erase(due.begin(), handle);
}

}  // namespace tidepool::detail
