#include "tools/soak/audit/lifecycle_auditor.hpp"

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

void LifecycleAuditor::note_tick() {
  const Model& model = context_.model;
  if (joined_ == 0 && context_.client.complete_tick() > 0) joined_ = context_.client.tick();
  // The client ignores late updates from a match that is over.
  const bool owes = context_.options.keeps_up && joined_ != 0 && !model.match_ended_at(model.tick());
  if (!owes) owed_.clear();
  for (auto dead = model.dead().rbegin(); dead != model.dead().rend() && (*dead)->ended == model.tick(); ++dead) {
    const EntityHistory& entity = **dead;
    if (owes && context_.always_in_view(entity, model.tick() - 1, model.tick()))
      owed_.push_back(entity.shared_from_this());
    if (entity.kind->effects && entity.cause == Cause::expired && context_.ever_seen(entity, entity.born, model.tick()))
      ++spent_effects_;
  }
  check_reported_before(model.horizon());
}

void LifecycleAuditor::begin_poll() {
  last_arrival_ = {};
  const Tick was_complete = std::exchange(complete_, context_.client.complete_tick());
  if (context_.client.tick() - std::max(was_complete, context_.player->born) > context_.model.history_ticks())
    behind_history_at_ = context_.client.tick();
}

void LifecycleAuditor::check_reported_before(Tick tick) {
  for (; !owed_.empty() && *owed_.front()->ended < tick; owed_.pop_front()) {
    const EntityHistory& entity = *owed_.front();
    const auto [last, over] = slot_of(entity.id);
    if (last == entity.id ? over : last && follows(last, entity.id)) continue;
    context_.report(&entity, {SoakCheck::short_lives, "it ended in view, and the client was not told", "its end",
                              "none", end_text(entity.cause, *entity.ended)});
    return;
  }
}

void LifecycleAuditor::check_arrival(const Event& event, const EntityHistory& entity) {
  Slot& slot = slot_of(entity.id);
  const bool again = slot.last == entity.id;
  if (slot.last && context_.in_mirror.contains(slot.last))
    report(entity, "activated while " + context_.text(slot.last) + " is active in its slot");
  if (slot.last && !follows(entity.id, slot.last)) report(entity, "activated after a later entity in its slot");
  if (again && slot.over) report(entity, "activated after its end was reported");
  if (const ActorView& actor = event.actor; actor.id()) {
    if (actor.born().tick != entity.born)
      context_.report_values(entity, SoakCheck::lifecycle, "activated with the wrong age", "its birth",
                             actor.born().tick, entity.born);
    if (!context_.ever_seen(entity, context_.oldest(), context_.newest()))
      context_.report(&entity, {SoakCheck::secrets, "activated, though this client was never to see it"});
    if (actor.spawned() && (again || context_.relevance(entity, entity.born) == Relevance::no))
      report(entity, "said to have spawned in view");
  }
  slot = {entity.id};
  context_.in_mirror[entity.id] = {entity.shared_from_this(), event.tick};
  last_arrival_ = entity.id;
}

void LifecycleAuditor::check_departure(const Event& event, const EntityHistory& entity) {
  const auto entry = context_.in_mirror.extract(entity.id);
  if (!entry) {
    report(entity, "removed while not active");
    return;
  }
  SoakCounts& counts = context_.findings.counts;
  ++counts.removals[event.cause];
  counts.short_lives += last_arrival_ == entity.id ? 1U : 0U;
  if (event.cause == Cause::disconnected) return;
  if (event.cause != Cause::out_of_view && event.cause != Cause::missed) {
    slot_of(entity.id).over = true;
    check_end(event, entity);
  } else if (context_.options.keeps_up && (event.cause == Cause::missed ||
                                           context_.always_in_view(entity, entry.mapped().since, context_.newest()))) {
    report(entity, "removed as " + std::string(to_string(event.cause)) + " while in view");
  }
}

void LifecycleAuditor::check_end(const Event& event, const EntityHistory& entity) {
  const Model& model = context_.model;
  // The end of a match removes all that the client holds, even entities whose own removal has not reached it.
  if (event.cause == Cause::cleared && model.match_ended_at(event.tick) && entity.ended_by(event.tick)) return;
  bool right = entity.ended == event.tick && entity.cause == event.cause &&
               (!event.actor.id() || event.actor.confirmed_tick() == event.tick);
  // A client ends a one-shot by its own clock, whatever updates are still in flight.
  if (const auto effect = event.actor.effect(); effect && effect->length > 0 && event.cause == Cause::expired) {
    ++context_.findings.counts.one_shots;
    right = event.tick == entity.born + std::lround(effect->length * model.manifest().tick_rate) &&
            event.tick <= model.tick() && (entity.cause != Cause::expired || entity.ended == event.tick);
  }
  if (right) return;
  context_.report(&entity,
                  {SoakCheck::lifecycle, "removed with a cause, tick or last state that is not its end", "its end",
                   end_text(event.cause, event.tick), entity.ended ? end_text(entity.cause, *entity.ended) : "none"});
}

void LifecycleAuditor::check_held(const EntityHistory& entity, Tick tick, Tick newest) const {
  if (!entity.ended_by(tick) && context_.ever_seen(entity, tick, newest)) return;
  // A client that fell behind the server's history cannot know exactly when an entity left an array. It keeps the
  // entity until it is complete through the tick at which it learned of the removal.
  if (!context_.options.keeps_up && tick < behind_history_at_) return;
  context_.report(&entity,
                  {SoakCheck::lifecycle, "a ghost, though the client is complete through tick " + std::to_string(tick),
                   "its presence", "active", entity.ended ? end_text(entity.cause, *entity.ended) : "not to be seen"});
}

void LifecycleAuditor::check_absent(const EntityHistory& entity, Tick tick, Tick newest) {
  if (context_.in_mirror.contains(entity.id) || context_.relevance(entity, tick) != Relevance::must) return;
  // An entity that has changed since that tick may be moving between two arrays.
  if (tick < newest && entity.kind->scope == Scope::actor &&
      (entity.audiences.at(tick).parent || entity.audiences.changed_between(tick, newest) ||
       entity.places.changed_between(tick, newest) || !context_.always_in_view(entity, tick, newest)))
    return;
  // A one-shot may be over by the client's clock, and an entity whose slot is taken waits for the earlier one's
  // removal.
  const auto [last, over] = slot_of(entity.id);
  if (last == entity.id ? over : last && context_.in_mirror.contains(last)) return;
  context_.report(&entity,
                  {SoakCheck::lifecycle, "missing, though the client is complete through tick " + std::to_string(tick),
                   "its presence", "absent", "in view"});
}

void LifecycleAuditor::check_complete_through(Tick tick) {
  const Model& model = context_.model;
  const Tick newest = std::max(tick, context_.newest());
  for (const auto& [id, entry] : context_.in_mirror) {
    if (id) check_held(*entry.entity, std::min(tick, context_.reported_through), newest);
  }
  // An update that came late is reported at the tick of the packet that brought it.
  if (context_.reported_through < newest) return;
  for (const EntityHistory* entity : model.living()) check_absent(*entity, tick, newest);
  for (auto entity = model.dead().rbegin(); entity != model.dead().rend() && !(*entity)->ended_by(newest); ++entity) {
    check_absent(**entity, tick, newest);
  }
}

}  // namespace tidepool::testing
