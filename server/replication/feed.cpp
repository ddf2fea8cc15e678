#include "server/replication/feed.hpp"

#include <utility>

#include "common/wire/control.hpp"
#include "server/replication/room.hpp"

namespace tidepool::detail {
namespace {

/// Unspent budget is saved for this many ticks, to carry a burst.
constexpr double kBurstTicks = 4;
constexpr double kUnlimitedBytes = 1e12;
constexpr int kProbesPerSecond = 4;
/// Half of what 16 bits can tell apart.
constexpr Tick kShortTickReach = 1 << 14;
/// Enough for the first few actors of a new page, but not for a join or a view that moves.
constexpr std::size_t kMostRepeatedPatchBytes = 256;
constexpr std::size_t kUsualRecordOverhead = 3;
constexpr std::size_t kUsualReportBytes = 256;

}  // namespace

Feed::Feed(PlayerId player, PacketSink& sink, std::size_t max_bytes, const ServerSettings& settings, Shared& shared)
    : player_(player),
      sink_(sink),
      max_bytes_(max_bytes),
      shared_(shared),
      bytes_per_tick_((settings.budget_bytes_per_second > 0 ? settings.budget_bytes_per_second : kUnlimitedBytes) /
                      shared.catalog.manifest().tick_rate),
      flight_(settings.first_sequence, shared.catalog.manifest().tick_rate) {
  readings_.reserve(Room::kHandles);
  awake_.reserve(Room::kHandles / 64);
  free_handles_.reserve(Room::kHandles);
  farewells_.reserve(Room::kHandles);
  farewell_bytes_.reserve(kFarewellBytes);
  reliable_.reserve(ControlCodec::kBatchBytes);
  unreliable_.reserve(Room::kEvents);
  reports_.reserve(kUsualReportBytes);
}

std::uint32_t Feed::subscribe(Page& page, Tick now) {
  if (readings_.empty()) joined_ = now;
  if (free_handles_.empty()) {
    free_handles_.push_back(static_cast<std::uint32_t>(readings_.size()));
    readings_.emplace_back();
    farewells_.emplace_back();
    awake_.resize((readings_.size() + 63) / 64);
  }
  // The lowest, since small handles are shorter on the wire.
  std::ranges::pop_heap(free_handles_, std::greater{});
  const std::uint32_t handle = free_handles_.back();
  free_handles_.pop_back();
  readings_[handle] = {.page = &page, .owed = now, .entered = now};
  most_in_view_ = std::max(most_in_view_, readings_.size() - free_handles_.size() - parting_);
  wake(handle);
  return handle;
}

void Feed::unsubscribe(std::uint32_t handle, Tick now) {
  Reading& reading = readings_[handle];
  const KeyedArray& array = std::exchange(reading.page, nullptr)->array;
  // Otherwise a client that never answers would collect farewells without bound.
  if (!reading.announced) {
    free_handle(handle);
    return;
  }
  if (reading.owed == 0) reading.owed = now;
  reading.farewell_due = true;
  ++parting_;
  keep_farewell(handle, now, array.farewell(reading.acked, reading.entered, now, shared_.scratch));
  wake(handle);
}

void Feed::keep_farewell(std::uint32_t handle, Tick now, ByteView block) {
  if (farewell_bytes_.size() + block.size() > farewell_bytes_.capacity()) {
    Bytes& kept = shared_.farewells;
    kept.clear();
    for (Farewell& farewell : farewells_) {
      const ByteView bytes = ByteView(farewell_bytes_).subspan(farewell.first_byte, farewell.size);
      farewell.first_byte = kept.size();
      kept.insert(kept.end(), bytes.begin(), bytes.end());
    }
    farewell_bytes_.assign(kept.begin(), kept.end());
    // With half of it free, the next closing up is far off.
    farewell_bytes_.reserve(2 * kept.size());
  }
  farewells_[handle] = {now, farewell_bytes_.size(), block.size()};
  farewell_bytes_.insert(farewell_bytes_.end(), block.begin(), block.end());
}

void Feed::prefetch() const {
  std::size_t count = 0;
  for_each_awake([&](std::uint32_t handle) {
    preload(&readings_[handle]);
    ++count;
  });
  flight_.prefetch(count);
}

void Feed::free_handle(std::uint32_t handle) {
  let_sleep(handle);
  farewells_[handle] = {};
  free_handles_.push_back(handle);
  std::ranges::push_heap(free_handles_, std::greater{});
}

void Feed::repair(Reading& reading, Sequence cause) {
  if (cause < reading.repaired) return;
  reading.sent = reading.acked;
  reading.repeat = Repeat::nothing;
  reading.repaired = flight_.next_sequence();
  ++shared_.stats.repairs;
}

bool Feed::send_whole(const Mismatch& report, Tick now) {
  if (report.handle >= readings_.size()) return false;
  Reading& reading = readings_[report.handle];
  if (reading.page == nullptr || reading.restarting || report.key < reading.entered) return false;
  reading.acked = reading.sent = kNoKey;
  reading.repeat = Repeat::nothing;
  reading.repaired = flight_.next_sequence();
  reading.restarting = true;
  if (reading.owed == 0) reading.owed = now;
  wake(report.handle);
  return true;
}

void Feed::settle(const Cargo& cargo, Sequence sequence, bool arrived) {
  Reading& reading = readings_[cargo.handle];
  if (cargo.kind == Cargo::Kind::fragment) {
    lost_fragment_ |= !arrived;
    return;
  }
  if (std::exchange(lost_fragment_, false)) arrived = false;
  if (cargo.kind == Cargo::Kind::farewell) {
    reading.farewell_due = !arrived;
    if (!arrived) return;
    --parting_;
    free_handle(cargo.handle);
    return;
  }
  if (reading.page == nullptr || cargo.to <= reading.acked) return;
  if (reading.restarting && sequence < reading.repaired) return;
  // A packet that arrived says nothing for a block whose base the client lacks.
  if (arrived && cargo.from <= reading.acked) {
    reading.acked = cargo.to;
    reading.restarting = false;
    reading.sent = std::max(reading.sent, cargo.to);
    reading.owed = std::max(reading.owed, cargo.to + 1);
    return;
  }
  // If the second sending is lost too, that will show in its turn.
  const bool covered = !arrived && cargo.kind == Cargo::Kind::repeated_block && reading.last_sent != sequence;
  if (!covered) repair(reading, sequence);
}

void Feed::survey_reading(std::uint32_t handle, Survey& found) {
  Reading& reading = readings_[handle];
  if (reading.page == nullptr) {
    if (reading.farewell_due) {
      found.bytes += farewells_[handle].size + kUsualRecordOverhead;
      shared_.due.push_back(handle);
    }
  } else if (const KeyedArray& array = reading.page->array; reading.acked < array.key()) {
    if (reading.owed == 0) reading.owed = array.key();
    if (reading.sent < array.key() || reading.repeat != Repeat::nothing) {
      const KeyedArray::Step& step = array.latest_step();
      const std::size_t bytes = reading.sent >= step.base ? step.bytes.size() : array.usual_bytes();
      found.bytes += (bytes + kUsualRecordOverhead) * (reading.repeat != Repeat::nothing ? 2 : 1);
      shared_.due.push_back(handle);
    }
  } else {
    reading.owed = 0;
    reading.repeat = Repeat::nothing;
    found.lively |= array.moving();
    if (!array.moving()) let_sleep(handle);
    return;
  }
  found.lively = true;
  found.settled = std::min(found.settled, reading.owed - 1);
}

Feed::Survey Feed::survey(Tick now) {
  Survey found{.settled = now};
  shared_.due.clear();
  for_each_awake([&](std::uint32_t handle) { survey_reading(handle, found); });
  return found;
}

/// Each class of urgency counts four times the one below, and waiting counts without limit, so nothing waits for ever.
void Feed::rank_due() {
  const auto rank = [this](std::uint32_t handle) {
    const Reading& reading = readings_[handle];
    const Urgency urgency = reading.page != nullptr ? reading.page->urgency : Urgency::first;
    return std::pair(-((std::int64_t{reading.waited} + 1) << 2 * static_cast<int>(urgency)), handle);
  };
  std::ranges::sort(shared_.due, {}, rank);
}

void Feed::write_step(FrameWriter& frame, std::uint32_t handle, const KeyedArray::Step& step, Tick now,
                      Cargo::Kind kind) {
  readings_[handle].last_sent =
      frame.add({.handle = handle, .age = now - step.key, .bytes = step.bytes}, {step.base, step.key, handle, kind});
}

void Feed::write_reading(FrameWriter& frame, std::uint32_t handle, Tick now, bool twice) {
  Reading& reading = readings_[handle];
  reading.waited = 0;
  reading.announced = true;
  if (reading.page == nullptr) {
    const auto [tick, first_byte, size] = farewells_[handle];
    const ByteView block = ByteView(farewell_bytes_).subspan(first_byte, size);
    frame.add({.kind = RecordKind::farewell, .handle = handle, .age = now - tick, .bytes = block},
              {.handle = handle, .kind = Cargo::Kind::farewell});
    reading.farewell_due = false;
    return;
  }

  KeyedArray& array = reading.page->array;
  const KeyedArray::Step& latest = array.latest_step();
  Repeat repeat = std::exchange(reading.repeat, Repeat::nothing);
  if (!twice || reading.acked >= reading.sent) repeat = Repeat::nothing;
  if (repeat == Repeat::patch) reading.sent = reading.acked;
  if (repeat == Repeat::step) {
    const std::size_t back = latest.key == reading.sent ? 1 : 2;
    if (array.step_count() >= back)
      write_step(frame, handle, array.step(array.step_count() - back), now, Cargo::Kind::block);
  }
  if (reading.sent >= latest.key) return;

  if (reading.sent >= latest.base) {
    reading.repeat = twice ? Repeat::step : Repeat::nothing;
    write_step(frame, handle, latest, now, twice ? Cargo::Kind::repeated_block : Cargo::Kind::block);
    reading.sent = latest.key;
  } else if (std::size_t first = array.first_step_after(reading.sent); first < array.step_count()) {
    for (; first < array.step_count(); ++first) write_step(frame, handle, array.step(first), now, Cargo::Kind::block);
    reading.sent = latest.key;
  } else {
    const ByteView patch = array.patch(reading.sent, reading.entered, now, shared_.catalog, shared_.scratch);
    if (twice && repeat != Repeat::patch && patch.size() <= kMostRepeatedPatchBytes) reading.repeat = Repeat::patch;
    const Cargo::Kind kind = reading.repeat == Repeat::patch ? Cargo::Kind::repeated_block : Cargo::Kind::block;
    reading.last_sent =
        frame.add({.kind = RecordKind::patch, .handle = handle, .bytes = patch}, {reading.sent, now, handle, kind});
    reading.sent = now;
  }
}

void Feed::send(Tick now) {
  send_frame(now);
  ping_.reset();
  if (!std::exchange(has_mail_, false)) return;
  send_reliable(now);
  shared_.stats.dropped_events += unreliable_.size();
  unreliable_.clear();
  reports_.clear();
}

std::optional<KeyframeWriter> Feed::keyframe(Tick now) const {
  bool behind = false;
  for_each_awake([&](std::uint32_t handle) {
    const Reading& reading = readings_[handle];
    behind |= reading.page != nullptr ? reading.sent < reading.page->array.key() : reading.farewell_due;
  });
  if (behind) return {};
  KeyframeWriter keyframe(now, flight_.next_sequence());
  for (std::uint32_t handle = 0; handle < readings_.size(); ++handle) {
    if (Page* page = readings_[handle].page)
      keyframe.add(handle, page->array.patch(kNoKey, now, now, shared_.catalog, shared_.scratch));
  }
  return keyframe;
}

void Feed::order_due(Tick now, bool tight) {
  if (tight) {
    rank_due();
  } else if (flight_.lossy(now)) {
    // A link that is slower than the budget drops the end of each frame, so the oldest news must not always be there.
    std::ranges::sort(shared_.due, {},
                      [this](std::uint32_t handle) { return std::pair(readings_[handle].owed, handle); });
  }
}

void Feed::send_frame(Tick now) {
  const std::uint64_t losses = flight_.losses();
  flight_.resolve(now,
                  [this](const Cargo& cargo, Sequence sequence, bool arrived) { settle(cargo, sequence, arrived); });
  shared_.stats.lost_packets += flight_.losses() - losses;
  allowance_ = std::min(allowance_ + bytes_per_tick_, kBurstTicks * bytes_per_tick_);

  const Survey found = survey(now);
  if (found.lively) lively_until_ = now;
  // Headers go on until the client knows that it has everything. Then there is nothing to say.
  const bool has_events = has_mail_ && (!unreliable_.empty() || !reports_.empty());
  if (paused_ || (flight_.known_settled() >= lively_until_ && !has_events)) {
    flight_.rest();
    return;
  }
  const bool stalled = flight_.stalled(now);
  if (stalled && now % (shared_.catalog.manifest().tick_rate / kProbesPerSecond) != 0) return;
  if (allowance_ <= 0 || !flight_.has_room()) {
    if (!shared_.due.empty()) ++shared_.stats.deferred_frames;
    return;
  }

  // Ticks from before the client joined are nothing to be complete through.
  const Tick settled = found.settled >= joined_ ? found.settled : 0;
  const bool tight = static_cast<double>(found.bytes) > allowance_;
  order_due(now, tight);
  const bool full_tick = flight_.known_tick() == 0 || now - flight_.known_tick() >= kShortTickReach;
  const bool twice = flight_.lossy(now) && !tight;
  FrameWriter frame(flight_, sink_, max_bytes_, {.tick = now, .settled = settled, .full_tick = full_tick});
  if ((has_events || ping_) && !stalled) write_loose(frame, now, tight);
  bool behind = false;
  for (const std::uint32_t handle : shared_.due) {
    if (!stalled && static_cast<double>(frame.byte_count()) < allowance_ + kMaxHeaderBytes && flight_.has_room()) {
      write_reading(frame, handle, now, twice);
      continue;
    }
    Reading& reading = readings_[handle];
    reading.repeat = Repeat::nothing;
    ++reading.waited;
    behind |= reading.page == nullptr || reading.sent < reading.page->array.key();
  }
  allowance_ -= static_cast<double>(frame.byte_count());
  frame.finish(behind);
  if (behind && !stalled) ++shared_.stats.deferred_frames;
}

}  // namespace tidepool::detail
