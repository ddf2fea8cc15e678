#include "tests/soak/auditor.hpp"

#include "tests/soak/values.hpp"

namespace tidepool::testing {
namespace {

std::string both(const std::string& what, const Value& mirrored, const Value& truth) {
  return what + " is " + to_text(mirrored) + " on the client and " + to_text(truth) + " on the server";
}

bool follows(ActorId later, ActorId earlier) {
  return ((later.generation() - earlier.generation()) & ActorId::kMaxGeneration) < ActorId::kMaxGeneration / 2;
}

}  // namespace

void Auditor::violation(ActorId id, const std::string& what) {
  violations_.push_back("tick " + std::to_string(model_.tick()) + ", client " +
                        std::to_string(client_.player_id().index()) + ", actor " + to_text(id) + ": " + what);
}

bool Auditor::sees(const Snapshot& snapshot, Sight at_least) const {
  return snapshot.sight_of(client_.player_id()) >= at_least;
}

void Auditor::check_activate(const Event& event) {
  const ActorView& actor = event.actor;
  const ActorId id = actor.id();
  const Biography& life = *model_.find(id);
  ActorId& previous = last_in_slot_[{id.pool_number(), id.index()}];
  if (stays_.contains(previous)) violation(id, "activated while " + to_text(previous) + " is active in its slot");
  if (previous && !follows(id, previous)) violation(id, "activated after a later life of its slot");
  if (over_.contains(id)) violation(id, "activated after its end was reported");
  if (actor.born().tick != life.born) violation(id, both("its birth", actor.born().tick, life.born));
  const bool first_stay = ever_active_.insert(id).second;
  if (actor.spawned() && !(first_stay && sees(*life.at(life.born), Sight::may)))
    violation(id, "said to have spawned in view");
  previous = id;
  stays_[id] = {.since = event.tick};
  new_in_poll_.insert(id);
}

void Auditor::check_change(const Event& event) {
  const auto stay = stays_.find(event.actor.id());
  const std::string name(event.field_name);
  if (stay == stays_.end() || event.was == event.now) {
    violation(event.actor.id(), "a change of " + name + " that changes nothing, or comes outside a stay");
    return;
  }
  const auto told = stay->second.told.try_emplace(name, event.was).first;
  if (told->second != event.was) violation(event.actor.id(), both("the old value of " + name, event.was, told->second));
  told->second = event.now;
}

void Auditor::check_remove(const Event& event) {
  const ActorId id = event.actor.id();
  const Biography& life = *model_.find(id);
  const auto stay = stays_.extract(id);
  if (!stay) {
    violation(id, "removed while not active");
    return;
  }
  ++counts_.removals[event.cause];
  counts_.short_lives += new_in_poll_.count(id);
  check_state(event.actor, life, false);
  if (event.cause == Cause::disconnected) return;
  if (event.cause == Cause::out_of_view || event.cause == Cause::missed) {
    const bool left =
        life.ever(stay.mapped().since, client_.tick(), [&](const Snapshot& at) { return !sees(at, Sight::must); });
    if (keeps_up_ && (!left || event.cause == Cause::missed))
      violation(id, "removed as " + std::string(to_string(event.cause)) + " while in view");
    return;
  }
  over_.insert(id);
  // A client ends a one-shot by its own clock, whatever news of it may be on its way.
  if (const auto effect = event.actor.effect(); effect && effect->length > 0 && event.cause == Cause::expired) {
    ++counts_.one_shots;
    const bool on_time = event.tick == life.born + std::lround(effect->length * model_.manifest().tick_rate);
    if (!on_time || event.tick > model_.tick() ||
        (life.ended && life.cause == Cause::expired && *life.ended != event.tick)) {
      violation(id, "a one-shot ended at another tick than the server's");
    }
    return;
  }
  if (!life.ended || life.cause != event.cause || *life.ended != event.tick ||
      *life.ended != event.actor.confirmed_tick()) {
    violation(id, "removed with a cause, tick or last state that is not its end");
  }
}

void Auditor::check_reference(const ActorView& actor, const std::string& name, ActorId mirrored, ActorId truth) {
  // The server reads null as soon as the target has ended. The client may not have heard yet.
  const Biography* target = model_.find(mirrored);
  const bool dangling = !truth && target != nullptr && target->ended && *target->ended <= actor.confirmed_tick();
  if (mirrored && mirrored != truth && !dangling) violation(actor.id(), both(name, mirrored, truth));
  if (!actor.active()) return;
  if (mirrored ? !client_.find(mirrored) : client_.find(truth).has_value()) {
    violation(actor.id(), name + " is " + to_text(mirrored) + ", which does not follow its target's presence");
  }
  counts_.references_resolved += mirrored ? 1U : 0U;
}

void Auditor::check_field(const ActorView& actor, const Biography& life, std::size_t index, bool converged) {
  const FieldDesc& field = model_.manifest().pools[life.pool].fields[index];
  const Value mirrored = actor.value(field.name);
  const Snapshot& truth = *life.at(converged ? model_.tick() : actor.confirmed_tick());
  if (const auto stay = stays_.find(actor.id()); stay != stays_.end() && actor.active()) {
    const Value& told = stay->second.told.try_emplace(field.name, mirrored).first->second;
    if (told != mirrored) violation(actor.id(), field.name + " changed with no event");
  }
  if (field.type == FieldType::actor && !field.owner_only) {
    check_reference(actor, field.name, std::get<ActorId>(mirrored), std::get<ActorId>(truth.fields[index]));
    return;
  }
  const auto entitled = [&](const Snapshot& at) { return !field.owner_only || at.confidant == client_.player_id(); };
  const auto agrees = [&](const Snapshot& at) {
    return entitled(at) && close_enough(field, mirrored, at.fields[index]);
  };
  const bool initial = is_initial(model_.manifest(), field, mirrored);
  bool right = entitled(truth) ? agrees(truth) : initial;
  // Owner-only fields travel apart, so until all is still they may be of any tick at which the client was entitled.
  if (field.owner_only && !converged) right = initial || life.ever(0, client_.tick(), agrees);
  if (!right) violation(actor.id(), both(field.name, mirrored, truth.fields[index]));
  counts_.secrets_seen += field.owner_only && !initial ? 1U : 0U;
}

void Auditor::check_state(const ActorView& actor, const Biography& life, bool converged) {
  const Tick tick = converged ? model_.tick() : actor.confirmed_tick();
  const Snapshot* truth = life.at(tick);
  // The last state goes to those who saw the life in the tick before its end.
  if (truth == nullptr || !life.ever(life.ended == tick ? tick - 1 : tick, tick,
                                     [&](const Snapshot& at) { return sees(at, Sight::may); })) {
    violation(actor.id(), "held as of tick " + std::to_string(tick) + ", when it was not alive or not to be seen");
    return;
  }
  ++counts_.states_compared;
  const Manifest& manifest = model_.manifest();
  const Transform mirrored = actor.relative_transform_at(static_cast<double>(tick));
  if (!close_enough({.precision = manifest.position_precision}, mirrored.position, truth->relative.position)) {
    violation(actor.id(), both("its position", mirrored.position, truth->relative.position));
  }
  if (const float turn = angle_between(mirrored.rotation, truth->relative.rotation);
      turn > manifest.rotation_precision) {
    violation(actor.id(), "its rotation is off by " + to_text(turn) + " radians");
  }
  if (mirrored.scale != truth->relative.scale)
    violation(actor.id(), both("its scale", mirrored.scale, truth->relative.scale));
  if (actor.owner() != truth->owner) violation(actor.id(), both("its owner", actor.owner(), truth->owner));
  if (actor.attached() != static_cast<bool>(truth->parent)) violation(actor.id(), "attached on one side only");
  check_reference(actor, "its parent", actor.get(parent_field(actor.pool())), truth->parent);
  for (std::size_t index = 0; index < truth->fields.size(); ++index) check_field(actor, life, index, converged);
}

void Auditor::check_complete_through(Tick tick) {
  const Tick newest = std::max(tick, client_.tick());
  for (const auto& [id, life] : model_.lives()) {
    const auto seen = [&, &life = life](Tick from) {
      return (!life.ended || *life.ended > from) &&
             life.ever(from, newest, [&](const Snapshot& at) { return sees(at, Sight::may); });
    };
    if (stays_.contains(id)) {
      // A client that was behind the server's history cannot know just when an actor went, and keeps it until it has
      // caught up.
      const bool forgotten = !keeps_up_ && tick < newest && !seen(newest - model_.history_ticks());
      if (!seen(tick) && !forgotten)
        violation(id, "a ghost, though the client is complete through tick " + std::to_string(tick));
    } else if (const Snapshot* then = life.at(tick); then != nullptr && sees(*then, Sight::must)) {
      // A one-shot may be over by the client's clock.
      // One that has changed since may be between two arrays, and one whose slot is taken waits for that life's end.
      const bool may_have_moved = tick < newest && (then->parent || life.at(newest) != then);
      if (may_have_moved || over_.contains(id) || (life.ended && *life.ended <= newest) ||
          stays_.contains(last_in_slot_[{id.pool_number(), id.index()}]))
        continue;
      violation(id, "missing, though the client is complete through tick " + std::to_string(tick));
    }
  }
}

void Auditor::check_poll() {
  new_in_poll_.clear();
  for (const Event& event : client_.events()) {
    if (!event.actor.id()) continue;
    if (model_.find(event.actor.id()) == nullptr) {
      violation(event.actor.id(), "no such life ever was");
      return;
    }
    if (event.kind == EventKind::activate) check_activate(event);
    if (event.kind == EventKind::change) check_change(event);
    if (event.kind == EventKind::remove) check_remove(event);
  }
  std::size_t listed = 0;
  for (const PoolDesc& pool : model_.manifest().pools) {
    for (const ActorView& actor : client_.actors(PoolId(pool.name))) {
      ++listed;
      if (!stays_.contains(actor.id())) violation(actor.id(), "listed with no activation");
      check_state(actor, *model_.find(actor.id()), false);
    }
  }
  if (listed != stays_.size()) violation({}, "the client lists fewer actors than it has activated");
  if (client_.state() != ConnectionState::joined || client_.complete_tick() == 0) return;
  if (joined_ == 0) joined_ = client_.tick();
  check_complete_through(client_.complete_tick());
}

void Auditor::check_converged() {
  check_complete_through(model_.tick());
  for (const auto& [id, stay] : stays_) check_state(*client_.find(id), *model_.find(id), true);
  if (!keeps_up_) return;
  for (const auto& [id, life] : model_.lives()) {
    if (!life.ended || *life.ended <= joined_ || over_.contains(id)) continue;
    const bool unseen =
        life.ever(*life.ended - 1, *life.ended, [&](const Snapshot& at) { return !sees(at, Sight::must); });
    const ActorId last = last_in_slot_[{id.pool_number(), id.index()}];
    const bool overtaken = last && last != id && follows(last, id);
    if (!unseen && !overtaken) violation(id, "it ended in view, and the client was not told");
  }
}

}  // namespace tidepool::testing
