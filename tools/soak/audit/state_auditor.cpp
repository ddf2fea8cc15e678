#include "tools/soak/audit/state_auditor.hpp"

namespace tidepool::testing {
namespace {

struct MirroredWorld {
  const Client& client;
  [[nodiscard]] Value value(std::string_view field) const { return client.world_value(field); }
};

const FieldDesc kOwnerField{.name = "its owner", .type = FieldType::player};
const FieldDesc kAttachedField{.name = "its being attached", .type = FieldType::boolean};
const FieldDesc kParentField{.name = "its parent", .type = FieldType::actor};

}  // namespace

void StateAuditor::check_change(const Event& event) {
  const auto entry = context_.in_mirror.find(subject_of(event));
  const std::string name(event.field_name);
  if (entry == context_.in_mirror.end() || event.was == event.now) {
    context_.report(
        context_.model.find(subject_of(event)),
        {SoakCheck::lifecycle, "a change that changes nothing, or is of an entity that is not in the mirror", name});
    return;
  }
  auto& [entity, since, reported] = entry->second;
  const auto field = std::ranges::find(entity->kind->fields, name, &FieldDesc::name);
  if (field == entity->kind->fields.end()) return;
  reported.resize(entity->kind->fields.size());
  const Value before =
      std::exchange(reported[static_cast<std::size_t>(field - entity->kind->fields.begin())], event.now);
  if (before.index() == 0 || before == event.was) return;
  context_.report(entity.get(),
                  {SoakCheck::lifecycle, "a change's old value is not the last one told, " + context_.text(before),
                   name, context_.text(event.was)});
}

void StateAuditor::check_reported(MirrorEntry& entry) {
  entry.reported.resize(values_.size());
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (entry.reported[i].index() == 0) entry.reported[i] = values_[i];
    if (entry.reported[i] == values_[i]) continue;
    context_.report(entry.entity.get(),
                    {SoakCheck::lifecycle, "it changed from " + context_.text(entry.reported[i]) + " with no event",
                     entry.entity->kind->fields[i].name, context_.text(values_[i])});
  }
}

void StateAuditor::check_value(const EntityHistory& entity, const FieldDesc& field, const Value& mirrored,
                               const Value& truth, const Expectation& expectation) const {
  const auto* reference = std::get_if<ActorId>(&mirrored);
  if (!context_.agrees(field, mirrored, truth, expectation.tick)) {
    context_.report_values(entity, reference != nullptr ? SoakCheck::references : expectation.check(),
                           expectation.message(), field.name, mirrored, truth);
  }
  if (reference == nullptr || !expectation.active) return;
  context_.findings.counts.references_resolved += *reference ? 1U : 0U;
  if (context_.follows_presence(*reference, std::get<ActorId>(truth))) return;
  // The reference was withheld at its holder's tick, and the client knows the target from another tick.
  if (!*reference && !expectation.equality &&
      context_.model.hides(*context_.player, std::get<ActorId>(truth), expectation.tick))
    return;
  context_.report_values(entity, SoakCheck::references, "a reference does not follow its target's presence", field.name,
                         mirrored, truth);
}

/// Owner-only fields are sent separately, so until the game is still they may be from any tick that the client could
/// see.
void StateAuditor::check_owner_only(const EntityHistory& entity, std::size_t index,
                                    const Expectation& expectation) const {
  const Model& model = context_.model;
  const FieldDesc& field = entity.kind->fields[index];
  const Value& mirrored = values_[index];
  const Value& truth = entity.fields.at(expectation.tick)[index];
  const auto entitled = [&](Tick tick) { return model.gets_owner_only(*context_.player, entity, tick); };
  if (expectation.equality && entitled(expectation.tick)) {
    check_value(entity, field, mirrored, truth, expectation);
    return;
  }
  if (is_initial(model.manifest(), field, mirrored)) return;
  ++context_.findings.counts.secrets_seen;
  const auto given = [&](Tick tick) {
    return entitled(tick) && context_.agrees(field, mirrored, entity.fields.at(tick)[index], tick);
  };
  if (!expectation.equality && model.ever(entity, context_.oldest(), context_.newest(), given)) return;
  context_.report_values(entity, SoakCheck::secrets, "an owner-only field has a value that this client is not to have",
                         field.name, mirrored, truth);
}

/// While an update waits for the render time, the client shows the value of an earlier tick.
template <class Truth>
void StateAuditor::check_shown(const EntityHistory& entity, const FieldDesc& field, const Value& mirrored,
                               const Truth& truth_at, const Expectation& expectation) const {
  if (!waits(expectation)) {
    check_value(entity, field, mirrored, truth_at(expectation.tick), expectation);
    return;
  }
  const auto had = [&](Tick tick) { return context_.agrees(field, mirrored, truth_at(tick), tick); };
  if (context_.model.ever(entity, 0, expectation.tick, had)) return;
  context_.report_values(entity, expectation.check(), "it shows a value that it never had", field.name, mirrored,
                         truth_at(expectation.tick));
}

void StateAuditor::check_fields(const EntityHistory& entity, const Expectation& expectation) const {
  ++context_.findings.counts.states_compared;
  for (std::size_t i = 0; i < entity.kind->fields.size(); ++i) {
    const FieldDesc& field = entity.kind->fields[i];
    if (field.owner_only) {
      check_owner_only(entity, i, expectation);
    } else {
      check_shown(
          entity, field, values_[i], [&](Tick tick) -> const Value& { return entity.fields.at(tick)[i]; }, expectation);
    }
  }
}

void StateAuditor::check_transform(const ActorView& actor, const EntityHistory& entity,
                                   const Expectation& expectation) const {
  const Manifest& manifest = context_.model.manifest();
  const Transform mirrored = actor.relative_transform_at(static_cast<double>(expectation.tick));
  const Transform& truth = entity.places.at(expectation.tick);
  const Vec3 off = mirrored.position - truth.position;
  // Under a parent that is scaled down, an offset can be so large that a float rounds it.
  const float rounding = entity.audiences.at(expectation.tick).parent ? length(truth.position) * 0x1p-24F : 0;
  if (!(std::max({std::abs(off.x), std::abs(off.y), std::abs(off.z)}) <= manifest.position_precision + rounding))
    context_.report_values(entity, expectation.check(), expectation.message(), "its position", mirrored.position,
                           truth.position);
  if (mirrored.rotation != truth.rotation &&
      !(angle_between(mirrored.rotation, truth.rotation) <= manifest.rotation_precision)) {
    const auto text = [](const Quat& turn) { return to_text(Values{turn.x, turn.y, turn.z, turn.w}); };
    context_.report(&entity, {expectation.check(), expectation.message(), "its rotation", text(mirrored.rotation),
                              text(truth.rotation)});
  }
  // A scale is not interpolated, so it waits for the render time as a field does.
  const auto had_scale = [&](Tick tick) { return entity.places.at(tick).scale == mirrored.scale; };
  if (had_scale(expectation.tick) ||
      (waits(expectation) && context_.model.ever(entity, 0, expectation.tick, had_scale)))
    return;
  context_.report_values(entity, expectation.check(), expectation.message(), "its scale", mirrored.scale, truth.scale);
}

void StateAuditor::check_actor(const ActorView& actor, MirrorEntry& entry, const Expectation& expectation) {
  const EntityHistory& entity = *entry.entity;
  const Tick tick = expectation.tick;
  if (!entity.alive_at(tick)) {
    context_.report(&entity,
                    {SoakCheck::lifecycle, "held as of tick " + std::to_string(tick) + ", when it was not alive",
                     "its presence", "active", "not alive"});
    return;
  }
  if (context_.event_relevance(entity, tick) == Relevance::no) {
    context_.report(&entity,
                    {SoakCheck::secrets, "held as of tick " + std::to_string(tick) + ", when it was not to be seen"});
    return;
  }
  check_transform(actor, entity, expectation);
  check_shown(
      entity, kOwnerField, actor.owner(), [&](Tick then) { return Value(entity.audiences.at(then).owner); },
      expectation);
  const auto parent_at = [&](Tick then) { return entity.audiences.at(then).parent; };
  check_shown(
      entity, kAttachedField, actor.attached(), [&](Tick then) { return Value(static_cast<bool>(parent_at(then))); },
      expectation);
  check_shown(
      entity, kParentField, actor.get(parent_field(entity.kind->pool)),
      [&](Tick then) { return Value(parent_at(then)); }, expectation);
  check_fields(entity, expectation);
}

void StateAuditor::check_last_state(const Event& event) {
  const auto entry = context_.in_mirror.find(event.actor.id());
  if (entry == context_.in_mirror.end() || event.actor.confirmed_tick() < context_.model.horizon()) return;
  read_values(event.actor, entry->second.entity->kind->fields, values_);
  check_actor(event.actor, entry->second, {.tick = event.actor.confirmed_tick(), .active = false});
}

template <class View>
void StateAuditor::check_listed(const View& view, std::optional<SoakCheck> equality) {
  const ActorId id(view.id().bits());
  const auto found = context_.in_mirror.find(id);
  if (found == context_.in_mirror.end()) {
    context_.report(context_.model.find(id), {SoakCheck::lifecycle, "listed with no activation"});
    return;
  }
  MirrorEntry& entry = found->second;
  read_values(view, entry.entity->kind->fields, values_);
  check_reported(entry);
  const Expectation expectation{equality ? context_.model.tick() : view.confirmed_tick(), equality};
  if (expectation.tick < context_.model.horizon()) return;
  if constexpr (std::same_as<View, ActorView>) {
    check_actor(view, entry, expectation);
  } else {
    check_fields(*entry.entity, expectation);
  }
}

/// The world's fields carry no tick, so they may match any tick since the client was last complete.
void StateAuditor::check_world(std::optional<SoakCheck> equality) {
  const Model& model = context_.model;
  MirrorEntry& entry = context_.in_mirror.at({});
  const EntityHistory& world = *entry.entity;
  read_values(MirroredWorld{context_.client}, world.kind->fields, values_);
  check_reported(entry);
  if (equality) check_fields(world, {model.tick(), equality});
  const Tick complete = context_.client.complete_tick();
  const Tick first = context_.reported_through < context_.newest() ? 0 : complete;
  for (std::size_t i = 0; i < values_.size() && complete > 0 && context_.reported_through >= world.born; ++i) {
    const FieldDesc& field = world.kind->fields[i];
    const auto had = [&](Tick tick) { return context_.agrees(field, values_[i], world.fields.at(tick)[i], tick); };
    if (model.ever(world, first, context_.newest(), had)) continue;
    context_.report_values(world, SoakCheck::precision, "it has not had that value since tick " + std::to_string(first),
                           field.name, values_[i], world.fields.at(first)[i]);
  }
}

void StateAuditor::check_mirror(std::optional<SoakCheck> equality) {
  const Client& client = context_.client;
  std::size_t listed = 1 + client.players().size();
  for (const EntityKind& pool : context_.model.pools()) {
    for (const ActorView& actor : client.actors(pool.pool)) check_listed(actor, equality);
    listed += client.actors(pool.pool).size();
  }
  for (const PlayerView& player : client.players()) check_listed(player, equality);
  check_world(equality);
  if (listed != context_.in_mirror.size())
    context_.report(nullptr, {SoakCheck::lifecycle, "the client lists fewer entities than it has activated"});
}

}  // namespace tidepool::testing
