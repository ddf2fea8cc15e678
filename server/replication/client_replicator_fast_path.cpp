// A feed is calm while every block goes out in its own tick and every packet arrives, which is nearly always. Each
// array's keys then follow from the cargo in flight, so they are not kept up, and an ack need not touch any array.
#include "server/replication/client_replicator.hpp"

namespace tidepool::detail {

ClientReplicator::Survey ClientReplicator::survey_calmly(Tick now) {
  std::vector<std::uint32_t>& due = shared_.due;
  due.resize(followed_.size());
  std::size_t count = 0, bytes = 0;
  std::uint64_t any_awake = 0;
  for (std::size_t word = 0; word < awake_.size(); ++word) {
    std::uint64_t awake = 0;
    for_each_bit(awake_[word], [&](std::size_t bit) {
      const auto handle = static_cast<std::uint32_t>(word * 64 + bit);
      due[count] = handle;
      if (const KeyedArray* array = followed_[handle]; array != nullptr) [[likely]] {
        const std::uint64_t changed = array->key() == now ? 1 : 0;
        count += changed;
        detail::prefetch(array->latest_step().bytes.data());
        bytes += changed * (array->latest_step().bytes.size() + kUsualRecordOverhead);
        awake |= (changed | (array->moving() ? 1 : 0)) << bit;
      } else if (const PageSubscription& reading = readings_[handle]; reading.page != nullptr || reading.farewell_due) {
        ++count;
        bytes += reading.page != nullptr ? reading.page->array.usual_bytes() : farewells_[handle].size;
        awake |= std::uint64_t{1} << bit;
      }
    });
    awake_[word] = awake;
    any_awake |= awake;
  }
  due.resize(count);
  const Tick unacked = flight_.oldest_cargo();
  const Tick owed = unacked != 0 ? unacked : now + (count == 0 ? 1 : 0);
  return {.settled = owed - 1, .bytes = bytes, .lively = any_awake != 0 || unacked != 0};
}

void ClientReplicator::write_calmly(FrameWriter& frame, Tick now) {
  std::vector<std::uint32_t>& due = shared_.due;
  auto handle = due.begin();
  for (bool room = fits(frame); room && handle != due.end(); ++handle) {
    if (const KeyedArray* array = followed_[*handle]; array != nullptr) [[likely]] {
      // Steps are what the survey counted, so only a new packet can use up the room.
      if (frame.add_step(*handle, array->latest_step())) continue;
      write_step(frame, *handle, array->latest_step(), now, SentRecord::Kind::block);
    } else {
      write_reading(frame, *handle, now, false);
    }
    room = fits(frame);
  }
  due.erase(due.begin(), handle);
  if (!due.empty()) end_calm(now);
}

void ClientReplicator::reckon_keys(std::optional<std::uint32_t> only, Tick now) {
  const auto end = static_cast<std::uint32_t>(only ? *only + 1 : followed_.size());
  for (std::uint32_t handle = only.value_or(0); handle < end; ++handle) {
    if (followed_[handle] == nullptr) continue;
    const KeyedArray::Step& latest = followed_[handle]->latest_step();
    PageSubscription& reading = readings_[handle];
    reading.acked = reading.sent = latest.key < now ? latest.key : latest.base;
    reading.owed = latest.key < now ? 0 : now;
  }
  flight_.for_each_cargo_backwards(now, [&](const SentRecord& cargo, Tick tick) {
    if (only && cargo.handle != *only) return;
    wake(cargo.handle);
    if (cargo.kind != SentRecord::Kind::block || followed_[cargo.handle] == nullptr) return;
    PageSubscription& reading = readings_[cargo.handle];
    reading.acked = cargo.from;
    reading.sent = std::max(reading.sent, tick);
    reading.owed = tick;
  });
}

void ClientReplicator::end_calm(Tick now) {
  calm_from_ = kNotCalm;
  if (std::exchange(calm_, false)) reckon_keys({}, now);
}

void ClientReplicator::note_frame(bool clean) {
  if (!clean) {
    calm_from_ = kNotCalm;
  } else if (calm_from_ == kNotCalm) {
    calm_from_ = flight_.next_sequence();  // The frame that catches up is no calm one.
  }
  calm_ = flight_.first_sequence() >= calm_from_ && far_ticks_ == 1;
}

}  // namespace tidepool::detail
