#include "client/mirror/mirror.hpp"

#include <utility>

namespace tidepool::detail {

bool Mirror::receive(ByteView packet) {
  ByteReader in(packet);
  const std::optional<PacketHeader> header = read_header(in, receipts_.newest(), lives_.tick());
  if (!header) return false;
  if (!receipts_.is_new(header->sequence)) return true;

  // Before the records, so that a change after a silence is known to have come no earlier than its tick.
  const Tick settled = std::max(lives_.complete_tick(), header->settled);
  lives_.set_ticks(lives_.tick(), settled);

  bool whole = true;
  events_in_packet_.clear();
  while (!in.done()) {
    const std::optional<Record> record = read_record(in);
    if (record && record->kind == RecordKind::event) {
      events_in_packet_.push_back(record->bytes);
      continue;
    }
    const ArraySet::Outcome outcome = record ? arrays_.take(*record, *header) : ArraySet::Outcome::malformed;
    if (outcome == ArraySet::Outcome::malformed) return false;
    whole = whole && outcome == ArraySet::Outcome::taken;
  }
  if (whole) receipts_.add(*header);
  lives_.set_ticks(std::max(lives_.tick(), header->tick), std::max(settled, receipts_.complete_tick()));
  arrays_.trim(receipts_.newest(), receipts_.complete_tick());
  // Without a receipt, a copy of the packet would be taken for new.
  const auto take = [&](ByteView record) { return inbox_.take(record, false, header->tick); };
  return !whole || std::ranges::all_of(events_in_packet_, take);
}

bool Mirror::receive_events(Tick tick, ByteView records) {
  for (ByteReader in(records); !in.done();) {
    const ByteView record = in.counted();
    if (!in.ok() || !inbox_.take(record, true, tick)) return false;
  }
  return true;
}

void Mirror::begin_match(Tick after) {
  lives_.end_match(after);
  match_untold_ = true;
}

void Mirror::begin_poll() {
  inbox_.begin_poll();
  presenter_.begin_poll();
}

void Mirror::present(Time now, std::vector<Event>& events) {
  if (std::exchange(clock_tick_, lives_.tick()) != lives_.tick()) clock_time_ = now;
  const double silence = std::max(std::chrono::duration<double>(now - clock_time_).count(), 0.0);
  // The allowance keeps a whole number of ticks, rounded to the clock's unit, from falling short.
  lives_.expire(clock_tick_ + static_cast<Tick>(silence * catalog_->manifest().tick_rate + 1e-3));
  presenter_.decide();
  inbox_.tell_last_words(events);
  presenter_.report(events);
  if (std::exchange(match_untold_, false)) {
    inbox_.tell_through(lives_.last_match_end(), events);
    Event& event = events.emplace_back();
    event.kind = EventKind::match;
    event.tick = lives_.last_match_end();
  }
  inbox_.tell_through(std::numeric_limits<Tick>::max(), events);
}

}  // namespace tidepool::detail
