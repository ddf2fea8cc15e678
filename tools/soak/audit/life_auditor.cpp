#include "tools/soak/audit/life_auditor.hpp"

namespace tidepool::testing {
namespace {

bool follows(ActorId later, ActorId earlier) {
  return ((later.generation() - earlier.generation()) & ActorId::kMaxGeneration) < ActorId::kMaxGeneration / 2;
}

std::string end_text(Cause cause, Tick tick) {
  return std::string(to_string(cause)) + " (" + std::to_string(static_cast<int>(cause)) + ") at tick " +
         std::to_string(tick);
}

}  // namespace

void LifeAuditor::note_tick() {
  const Model& model = docket_.model;
  if (joined_ == 0 && docket_.client.complete_tick() > 0) joined_ = docket_.client.tick();
  // Late news of a match that is over is ignored.
  const bool owes = docket_.terms.keeps_up && joined_ != 0 && !model.match_ended_at(model.tick());
  if (!owes) owed_.clear();
  for (auto dead = model.dead().rbegin(); dead != model.dead().rend() && (*dead)->ended == model.tick(); ++dead) {
    const Biography& life = **dead;
    if (owes && docket_.always_in_view(life, model.tick() - 1, model.tick())) owed_.push_back(life.shared_from_this());
    if (life.kind->effects && life.cause == Cause::expired && docket_.ever_seen(life, life.born, model.tick()))
      ++spent_effects_;
  }
  check_told_before(model.horizon());
}

void LifeAuditor::begin_poll() {
  last_arrival_ = {};
  const Tick was_complete = std::exchange(complete_, docket_.client.complete_tick());
  if (docket_.client.tick() - std::max(was_complete, docket_.player->born) > docket_.model.history_ticks())
    behind_history_at_ = docket_.client.tick();
}

void LifeAuditor::check_told_before(Tick tick) {
  for (; !owed_.empty() && *owed_.front()->ended < tick; owed_.pop_front()) {
    const Biography& life = *owed_.front();
    const auto [last, over] = slot_of(life.id);
    if (last == life.id ? over : last && follows(last, life.id)) continue;
    docket_.report(&life, {SoakCheck::short_lives, "it ended in view, and the client was not told", "its end", "none",
                           end_text(life.cause, *life.ended)});
    return;
  }
}

void LifeAuditor::check_arrival(const Event& event, const Biography& life) {
  Slot& slot = slot_of(life.id);
  const bool again = slot.last == life.id;
  if (slot.last && docket_.stays.contains(slot.last))
    report(life, "activated while " + docket_.text(slot.last) + " is active in its slot");
  if (slot.last && !follows(life.id, slot.last)) report(life, "activated after a later life of its slot");
  if (again && slot.over) report(life, "activated after its end was reported");
  if (const ActorView& actor = event.actor; actor.id()) {
    if (actor.born().tick != life.born)
      docket_.report_values(life, SoakCheck::lifecycle, "activated with the wrong age", "its birth", actor.born().tick,
                            life.born);
    if (!docket_.ever_seen(life, docket_.oldest(), docket_.newest()))
      docket_.report(&life, {SoakCheck::secrets, "activated, though this client was never to see it"});
    if (actor.spawned() && (again || docket_.seeing(life, life.born) == Seeing::no))
      report(life, "said to have spawned in view");
  }
  slot = {life.id};
  docket_.stays[life.id] = {life.shared_from_this(), event.tick};
  last_arrival_ = life.id;
}

void LifeAuditor::check_departure(const Event& event, const Biography& life) {
  const auto stay = docket_.stays.extract(life.id);
  if (!stay) {
    report(life, "removed while not active");
    return;
  }
  SoakCounts& counts = docket_.findings.counts;
  ++counts.removals[event.cause];
  counts.short_lives += last_arrival_ == life.id ? 1U : 0U;
  if (event.cause == Cause::disconnected) return;
  if (event.cause != Cause::out_of_view && event.cause != Cause::missed) {
    slot_of(life.id).over = true;
    check_end(event, life);
  } else if (docket_.terms.keeps_up &&
             (event.cause == Cause::missed || docket_.always_in_view(life, stay.mapped().since, docket_.newest()))) {
    report(life, "removed as " + std::string(to_string(event.cause)) + " while in view");
  }
}

void LifeAuditor::check_end(const Event& event, const Biography& life) {
  const Model& model = docket_.model;
  // The end of a match removes whatever the client holds, of whose own end it may not have heard.
  if (event.cause == Cause::cleared && model.match_ended_at(event.tick) && life.ended_by(event.tick)) return;
  bool right = life.ended == event.tick && life.cause == event.cause &&
               (!event.actor.id() || event.actor.confirmed_tick() == event.tick);
  // A client ends a one-shot by its own clock, whatever news of it may be on its way.
  if (const auto effect = event.actor.effect(); effect && effect->length > 0 && event.cause == Cause::expired) {
    ++docket_.findings.counts.one_shots;
    right = event.tick == life.born + std::lround(effect->length * model.manifest().tick_rate) &&
            event.tick <= model.tick() && (life.cause != Cause::expired || life.ended == event.tick);
  }
  if (right) return;
  docket_.report(&life,
                 {SoakCheck::lifecycle, "removed with a cause, tick or last state that is not its end", "its end",
                  end_text(event.cause, event.tick), life.ended ? end_text(life.cause, *life.ended) : "none"});
}

void LifeAuditor::check_held(const Biography& life, Tick tick, Tick newest) const {
  if (!life.ended_by(tick) && docket_.ever_seen(life, tick, newest)) return;
  // A client that was behind the server's history cannot know just when a life left an array, and keeps it until it is
  // complete through the tick at which it learned of that.
  if (!docket_.terms.keeps_up && tick < behind_history_at_) return;
  docket_.report(&life,
                 {SoakCheck::lifecycle, "a ghost, though the client is complete through tick " + std::to_string(tick),
                  "its presence", "active", life.ended ? end_text(life.cause, *life.ended) : "not to be seen"});
}

void LifeAuditor::check_absent(const Biography& life, Tick tick, Tick newest) {
  if (docket_.stays.contains(life.id) || docket_.seeing(life, tick) != Seeing::must) return;
  // One that has changed since may be between two arrays.
  if (tick < newest && life.kind->scope == Scope::actor &&
      (life.standings.at(tick).parent || life.standings.changed_between(tick, newest) ||
       life.places.changed_between(tick, newest) || !docket_.always_in_view(life, tick, newest)))
    return;
  // A one-shot may be over by the client's clock, and one whose slot is taken waits for that life's end.
  const auto [last, over] = slot_of(life.id);
  if (last == life.id ? over : last && docket_.stays.contains(last)) return;
  docket_.report(&life,
                 {SoakCheck::lifecycle, "missing, though the client is complete through tick " + std::to_string(tick),
                  "its presence", "absent", "in view"});
}

void LifeAuditor::check_complete_through(Tick tick) {
  const Model& model = docket_.model;
  const Tick newest = std::max(tick, docket_.newest());
  for (const auto& [id, stay] : docket_.stays) {
    if (id) check_held(*stay.life, std::min(tick, docket_.told_through), newest);
  }
  // What came late waits for the tick of the packet that brought it.
  if (docket_.told_through < newest) return;
  for (const Biography* life : model.living()) check_absent(*life, tick, newest);
  for (auto life = model.dead().rbegin(); life != model.dead().rend() && !(*life)->ended_by(newest); ++life) {
    check_absent(**life, tick, newest);
  }
}

}  // namespace tidepool::testing
