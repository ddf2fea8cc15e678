// One tick of a feed: what is due, and as much of it as the budget allows.
#include <utility>

#include "server/replication/client_replicator.hpp"

namespace tidepool::detail {
namespace {

/// Unspent budget is saved for this many ticks, to carry a burst.
constexpr double kBurstTicks = 4;
constexpr double kOwnShare = 0.5;
constexpr int kProbesPerSecond = 4;
/// Often enough for a client's default limit on extrapolation.
constexpr int kConfirmationsPerSecond = 6;
/// Half of what 16 bits can tell apart.
constexpr Tick kShortTickReach = 1 << 14;
/// Enough for the first few actors of a new page, but not for a join or a view that moves.
constexpr std::size_t kMostRepeatedPatchBytes = 256;

}  // namespace

void ClientReplicator::survey_reading(std::uint32_t handle, Survey& found, Tick now) {
  PageSubscription& reading = readings_[handle];
  const auto make_due = [&](std::size_t bytes) {
    found.bytes += (bytes + kUsualRecordOverhead) * (reading.repeat != Repeat::nothing ? 2 : 1);
    shared_.due.push_back(handle);
  };
  if (reading.page == nullptr) {
    if (reading.farewell_due) make_due(farewells_[handle].size);
  } else {
    const KeyedArray& array = reading.page->array;
    const KeyedArray::Step& step = array.latest_step();
    const int tick_rate = shared_.catalog.manifest().tick_rate;
    if (reading.acked >= step.key) reading.repeat = Repeat::nothing;
    if (reading.sent < step.key && waits_for_distance(reading, now)) {
      reading.repeat = Repeat::nothing;
      reading.distant = found.holding = true;
    } else if (reading.sent < step.key || reading.repeat != Repeat::nothing) {
      make_due(reading.sent >= step.base ? step.bytes.size() : array.usual_bytes());
    } else if (behind_ && array.moving() &&
               (now - std::max(reading.sent, reading.confirmed)) * kConfirmationsPerSecond >= tick_rate) {
      // A client that is not complete cannot tell that these lines still hold, and would soon stop them.
      make_due(kUsualRecordOverhead);
    }
    if (reading.acked >= step.key) {
      reading.owed = 0;
      found.lively |= array.moving();
      if (!array.moving()) let_sleep(handle);
      return;
    }
    if (reading.owed == 0) reading.owed = step.key;
  }
  found.lively = true;
  found.settled = std::min(found.settled, reading.owed - 1);
}

ClientReplicator::Survey ClientReplicator::survey(Tick now) {
  if (calm_) {
    const Survey found = survey_calmly(now);
    if (static_cast<double>(found.bytes) <= allowance_ || shared_.due.empty()) return found;
    end_calm(now);
  }
  if (far_ticks_ > 1) focus_ = shared_.focus_of(player_);
  Survey found{.settled = now};
  shared_.due.clear();
  for_each_awake([&](std::uint32_t handle) { survey_reading(handle, found, now); });
  return found;
}

void ClientReplicator::write_step(FrameWriter& frame, std::uint32_t handle, const KeyedArray::Step& step, Tick now,
                                  SentRecord::Kind kind) {
  const Tick age = now - step.key;
  readings_[handle].last_sent = frame.add({.handle = handle, .age = age, .bytes = step.bytes},
                                          SentRecord::of(handle, kind, step.base, static_cast<std::uint32_t>(age)));
}

void ClientReplicator::write_catch_up(FrameWriter& frame, std::uint32_t handle, Tick now, bool twice) {
  PageSubscription& reading = readings_[handle];
  KeyedArray& array = reading.page->array;
  const auto patch = [&] { return array.patch(reading.sent, reading.entered, now, shared_.catalog, shared_.scratch); };
  std::size_t first = array.first_step_after(reading.sent);
  if (first < array.step_count() && (!reading.distant || array.step_bytes(first) < patch().size())) {
    for (; first < array.step_count(); ++first)
      write_step(frame, handle, array.step(first), now, SentRecord::Kind::block);
    reading.sent = array.key();
    return;
  }
  const ByteView bytes = patch();
  if (twice && bytes.size() <= kMostRepeatedPatchBytes) reading.repeat = Repeat::patch;
  const SentRecord::Kind kind =
      reading.repeat == Repeat::patch ? SentRecord::Kind::repeated_block : SentRecord::Kind::block;
  reading.last_sent = frame.add({.kind = RecordKind::patch, .handle = handle, .bytes = bytes},
                                SentRecord::of(handle, kind, reading.sent));
  reading.sent = now;
}

void ClientReplicator::write_reading(FrameWriter& frame, std::uint32_t handle, Tick now, bool twice) {
  PageSubscription& reading = readings_[handle];
  reading.waited = 0;
  if (reading.page == nullptr) {
    const auto [tick, first_byte, size] = farewells_[handle];
    const ByteView block = ByteView(farewell_bytes_).subspan(first_byte, size);
    frame.add({.kind = RecordKind::farewell, .handle = handle, .age = now - tick, .bytes = block},
              SentRecord::of(handle, SentRecord::Kind::farewell));
    reading.farewell_due = false;
    return;
  }

  const KeyedArray& array = reading.page->array;
  followed_[handle] = &array;
  const KeyedArray::Step& latest = array.latest_step();
  const bool confirms = reading.repeat == Repeat::nothing && reading.sent >= latest.key;
  Repeat repeat = std::exchange(reading.repeat, Repeat::nothing);
  if (!twice || reading.acked >= reading.sent) repeat = Repeat::nothing;
  if (repeat == Repeat::patch) reading.sent = reading.acked;
  if (repeat == Repeat::step) {
    const std::size_t back = latest.key == reading.sent ? 1 : 2;
    if (array.step_count() >= back)
      write_step(frame, handle, array.step(array.step_count() - back), now, SentRecord::Kind::block);
  }
  if (reading.sent < latest.key && reading.sent >= latest.base) {
    reading.repeat = twice ? Repeat::step : Repeat::nothing;
    write_step(frame, handle, latest, now, twice ? SentRecord::Kind::repeated_block : SentRecord::Kind::block);
    reading.sent = latest.key;
  } else if (reading.sent < latest.key) {
    write_catch_up(frame, handle, now, twice && repeat != Repeat::patch);
  } else if (confirms) {
    // From the array's own key, so that no confirmation depends on another, and all readers share it.
    const ByteView bytes = reading.page->array.patch(latest.key, 0, now, shared_.catalog, shared_.scratch);
    frame.add_loose({.kind = RecordKind::patch, .handle = handle, .bytes = bytes});
    reading.confirmed = now;
  }
  reading.distant = false;
}

/// The player's own arrays need not wait for a debt that others have run up, as long as they keep to their share.
void ClientReplicator::write_own(FrameWriter& frame, Tick now) {
  const std::size_t before = allowance_ > 0 ? frame.byte_count() : 0;
  const auto spent = [&] { return static_cast<double>(frame.byte_count() - before); };
  std::erase_if(shared_.due, [&](std::uint32_t handle) {
    if (!is_own(handle) || spent() >= own_allowance_ + kMaxHeaderBytes || !flight_.has_room()) return false;
    write_reading(frame, handle, now, false);
    return true;
  });
  own_allowance_ -= spent();
}

void ClientReplicator::write_due(FrameWriter& frame, Tick now, bool twice) {
  std::vector<std::uint32_t>& due = shared_.due;
  auto handle = due.begin();
  for (; handle != due.end() && fits(frame); ++handle) write_reading(frame, *handle, now, twice);
  due.erase(due.begin(), handle);
}

bool ClientReplicator::defer_due() {
  bool lacks = false;
  for (const std::uint32_t handle : shared_.due) {
    PageSubscription& reading = readings_[handle];
    reading.repeat = Repeat::nothing;
    ++reading.waited;
    lacks |= reading.page == nullptr || reading.sent < reading.page->array.key();
  }
  return lacks;
}

/// What is in a cell ends with its match, and the client knows that without being told.
bool ClientReplicator::outlasts_match(std::uint32_t handle) const {
  const Page* page = readings_[handle].page;
  return page != nullptr && !page->group->region->centre;
}

/// A match's last tick must not build on packets that may yet be lost.
void ClientReplicator::resend_results(Tick now) {
  end_calm(now);
  for_each_awake([this](std::uint32_t handle) {
    PageSubscription& reading = readings_[handle];
    if (!outlasts_match(handle)) return;
    reading.sent = reading.acked;
    reading.repeat = Repeat::nothing;
  });
}

/// Whatever the budget, since the next tick starts the world's fields and lists again.
void ClientReplicator::write_results(FrameWriter& frame, Tick now) {
  std::erase_if(shared_.due, [&](std::uint32_t handle) {
    if (!outlasts_match(handle) || !flight_.has_room()) return false;
    write_reading(frame, handle, now, false);
    return true;
  });
}

void ClientReplicator::send_frame(Tick now) {
  resolve(now);
  const double rate = flight_.rate();
  allowance_ = std::min(allowance_ + rate, kBurstTicks * rate);
  own_allowance_ = std::min(own_allowance_ + kOwnShare * rate, kBurstTicks * kOwnShare * rate);
  if (shared_.reliable_tick && !paused_) resend_results(now);
  const bool stalled = flight_.stalled(now) && !shared_.reliable_tick;
  if (paused_ || stalled || allowance_ <= 0 || !flight_.has_room()) end_calm(now);

  const Survey found = survey(now);
  if (found.lively) lively_until_ = now;
  // Headers go on until the client knows that it has everything. Then there is nothing to say.
  if (paused_ || (flight_.known_settled() >= lively_until_ && !has_events())) {
    flight_.rest();
    note_frame(!paused_ && !flight_.lossy(now));
    return;
  }
  if (stalled && now % (shared_.catalog.manifest().tick_rate / kProbesPerSecond) != 0) return;
  write_frame(found, now, stalled);
}

void ClientReplicator::write_frame(const Survey& found, Tick now, bool stalled) {
  const bool tight = !calm_ && static_cast<double>(found.bytes) > allowance_;
  if (tight) focus_ = shared_.focus_of(player_);
  const bool own_first = tight && !stalled && own_allowance_ > 0 &&
                         std::ranges::any_of(shared_.due, [this](std::uint32_t handle) { return is_own(handle); });
  if ((allowance_ <= 0 && !own_first && !shared_.reliable_tick) || !flight_.has_room()) {
    if (defer_due()) ++shared_.stats.deferred_frames;
    return;
  }

  // Ticks from before the client joined are nothing to be complete through.
  const Tick settled = found.settled >= joined_ ? found.settled : 0;
  const bool full_tick = flight_.known_tick() == 0 || now - flight_.known_tick() >= kShortTickReach;
  FrameWriter frame(flight_, sink_, flight_.path().limit(max_bytes_, now),
                    {.tick = now, .settled = settled, .full_tick = full_tick});
  if ((has_events() || ping_) && !stalled && allowance_ > 0) write_loose(frame, now, tight);
  if (calm_) {
    write_calmly(frame, now);
  } else if (!stalled) {
    order_due(now, tight);
    if (shared_.reliable_tick) write_results(frame, now);
    if (own_first) write_own(frame, now);
    if (allowance_ > 0) write_due(frame, now, flight_.lossy(now) && !tight);
  }
  const bool deferred = defer_due();
  behind_ = deferred || found.holding;
  allowance_ -= static_cast<double>(frame.byte_count());
  frame.finish(behind_);
  if (deferred && !stalled) ++shared_.stats.deferred_frames;
  note_frame(!behind_ && !stalled && !flight_.lossy(now));
}

void ClientReplicator::send(Tick now) {
  send_frame(now);
  ping_.reset();
  if (!std::exchange(has_mail_, false)) return;
  send_reliable(now);
  shared_.stats.dropped_events += unreliable_.size();
  unreliable_.clear();
  reports_.clear();
}

}  // namespace tidepool::detail
