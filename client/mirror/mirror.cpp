#include "client/mirror/mirror.hpp"

#include <utility>

namespace tidepool::detail {

bool Mirror::receive(ByteView packet) {
  loose_.clear();
  ByteReader in(packet);
  const std::optional<PacketHeader> header = read_header(in, acks_.newest(), entities_.tick());
  was_repeat_ = header && !acks_.is_new(header->sequence);
  if (!header || was_repeat_) return was_repeat_;

  // Set before the records are applied, so that the old state is known to have held until a change after a silence.
  const Tick settled = std::max(entities_.complete_tick(), header->settled);
  entities_.set_ticks(entities_.tick(), settled);

  const bool keeps_state = entities_.limits().keeps_state;
  bool whole = true;
  packet_tick_ = header->tick;
  clock_.on_packet(header->tick);
  while (!in.done()) {
    const std::optional<Record> record = read_record(in);
    if (record && record->kind > RecordKind::fragment) {
      loose_.push_back(*record);
      continue;
    }
    if (record && !keeps_state) continue;
    const ArraySet::Outcome outcome = record ? arrays_.take(*record, *header) : ArraySet::Outcome::malformed;
    if (outcome == ArraySet::Outcome::malformed) return false;
    whole = whole && outcome == ArraySet::Outcome::taken;
  }
  if (whole) acks_.add(*header);
  entities_.set_ticks(std::max(entities_.tick(), header->tick), std::max(settled, acks_.complete_tick()));
  arrays_.trim(acks_.newest(), acks_.complete_tick());
  // A packet that was not acknowledged may come again, so its events must not be taken twice.
  const auto take = [&](const Record& record) {
    return record.kind != RecordKind::event || inbox_.take(record.bytes, false, header->tick);
  };
  return !whole || !keeps_state || std::ranges::all_of(loose_, take);
}

bool Mirror::receive_events(Tick tick, ByteView records) {
  if (!entities_.limits().keeps_state) return true;
  for (ByteReader in(records); !in.done() && !inbox_.overfull();) {
    const ByteView record = in.counted();
    if (!in.ok() || !inbox_.take(record, true, tick)) return false;
  }
  return true;
}

void Mirror::begin_match(Tick after) {
  entities_.end_match(after);
  match_untold_ = true;
}

std::optional<KeyframeWriter> Mirror::keyframe() const {
  const Tick tick = entities_.tick();
  if (tick == 0 || entities_.complete_tick() < tick || !arrays_.at_rest()) return {};
  KeyframeWriter keyframe(tick, acks_.newest() + 1);
  arrays_.write(keyframe, tick);
  return keyframe;
}

void Mirror::restart(Sequence first) {
  arrays_.clear();
  entities_.clear();
  event_emitter_.clear();
  inbox_.clear();
  acks_ = AckTracker(first);
  clock_ = {catalog_->manifest().tick_rate, entities_.limits().least_delay, entities_.limits().most_delay};
  match_untold_ = false;
}

bool Mirror::restore(ByteView keyframe) {
  KeyframeReader in(keyframe);
  if (!in.ok() || !arrays_.restore(in)) return false;
  acks_ = AckTracker(in.next_sequence(), in.tick());
  entities_.set_ticks(in.tick(), in.tick());
  clock_.on_packet(in.tick());
  return true;
}

void Mirror::begin_poll() {
  inbox_.begin_poll();
  event_emitter_.begin_poll();
}

void Mirror::advance(Time now, bool last) {
  clock_.advance(now, acks_.loss());
  // The allowance keeps a whole number of ticks, rounded to the clock's unit, from falling short.
  const auto reached = [](double time) { return static_cast<Tick>(time + 1e-3); };
  // The end of a match waits for nothing.
  entities_.advance(clock_.render(), last ? std::numeric_limits<Tick>::max()
                                          : std::max(reached(clock_.render()), entities_.last_match_end()));
  // No packet comes while the game is still, but one-shots must end.
  entities_.expire(std::min(std::max(entities_.tick(), reached(clock_.arriving())), entities_.horizon()));
}

void Mirror::present(std::vector<Event>& events) {
  event_emitter_.decide();
  inbox_.deliver_before_removals(events);
  event_emitter_.report(events);
  if (std::exchange(match_untold_, false)) {
    inbox_.deliver_through(entities_.last_match_end(), events);
    Event& event = events.emplace_back();
    event.kind = EventKind::match;
    event.tick = entities_.last_match_end();
  }
  inbox_.deliver_through(entities_.horizon(), events);
}

}  // namespace tidepool::detail
