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
  const auto stay = context_.stays.find(subject_of(event));
  const std::string name(event.field_name);
  if (stay == context_.stays.end() || event.was == event.now) {
    context_.report(context_.model.find(subject_of(event)),
                    {SoakCheck::lifecycle, "a change that changes nothing, or comes outside a stay", name});
    return;
  }
  auto& [entity, since, told] = stay->second;
  const auto field = std::ranges::find(entity->kind->fields, name, &FieldDesc::name);
  if (field == entity->kind->fields.end()) return;
  told.resize(entity->kind->fields.size());
  const Value before = std::exchange(told[static_cast<std::size_t>(field - entity->kind->fields.begin())], event.now);
  if (before.index() == 0 || before == event.was) return;
  context_.report(entity.get(),
                  {SoakCheck::lifecycle, "a change's old value is not the last one told, " + context_.text(before),
                   name, context_.text(event.was)});
}

void StateAuditor::check_told(Stay& stay) {
  stay.told.resize(values_.size());
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (stay.told[i].index() == 0) stay.told[i] = values_[i];
    if (stay.told[i] == values_[i]) continue;
    context_.report(stay.entity.get(),
                    {SoakCheck::lifecycle, "it changed from " + context_.text(stay.told[i]) + " with no event",
                     stay.entity->kind->fields[i].name, context_.text(values_[i])});
  }
}

void StateAuditor::check_value(const Biography& entity, const FieldDesc& field, const Value& mirrored,
                               const Value& truth, const Moment& moment) const {
  const auto* reference = std::get_if<ActorId>(&mirrored);
  if (!context_.agrees(field, mirrored, truth, moment.tick)) {
    context_.report_values(entity, reference != nullptr ? SoakCheck::references : moment.check(), moment.complaint(),
                           field.name, mirrored, truth);
  }
  if (reference == nullptr || !moment.active) return;
  context_.findings.counts.references_resolved += *reference ? 1U : 0U;
  if (context_.follows_presence(*reference, std::get<ActorId>(truth))) return;
  // The reference was withheld in its holder's tick, and the target is known as of another.
  if (!*reference && !moment.equality && context_.model.hides(*context_.player, std::get<ActorId>(truth), moment.tick))
    return;
  context_.report_values(entity, SoakCheck::references, "a reference does not follow its target's presence", field.name,
                         mirrored, truth);
}

/// Owner-only fields travel apart, so until all is still they may be of any tick at which the client was entitled.
void StateAuditor::check_secret(const Biography& entity, std::size_t index, const Moment& moment) const {
  const Model& model = context_.model;
  const FieldDesc& field = entity.kind->fields[index];
  const Value& mirrored = values_[index];
  const Value& truth = entity.fields.at(moment.tick)[index];
  const auto entitled = [&](Tick tick) { return model.confides(*context_.player, entity, tick); };
  if (moment.equality && entitled(moment.tick)) {
    check_value(entity, field, mirrored, truth, moment);
    return;
  }
  if (is_initial(model.manifest(), field, mirrored)) return;
  ++context_.findings.counts.secrets_seen;
  const auto given = [&](Tick tick) {
    return entitled(tick) && context_.agrees(field, mirrored, entity.fields.at(tick)[index], tick);
  };
  if (!moment.equality && model.ever(entity, context_.oldest(), context_.newest(), given)) return;
  context_.report_values(entity, SoakCheck::secrets, "an owner-only field has a value that this client is not to have",
                         field.name, mirrored, truth);
}

/// While news waits for the render time, the client shows the value of an earlier tick.
template <class Truth>
void StateAuditor::check_shown(const Biography& entity, const FieldDesc& field, const Value& mirrored,
                               const Truth& truth_at, const Moment& moment) const {
  if (!waits(moment)) {
    check_value(entity, field, mirrored, truth_at(moment.tick), moment);
    return;
  }
  const auto had = [&](Tick tick) { return context_.agrees(field, mirrored, truth_at(tick), tick); };
  if (context_.model.ever(entity, 0, moment.tick, had)) return;
  context_.report_values(entity, moment.check(), "it shows a value that it never had", field.name, mirrored,
                         truth_at(moment.tick));
}

void StateAuditor::check_fields(const Biography& entity, const Moment& moment) const {
  ++context_.findings.counts.states_compared;
  for (std::size_t i = 0; i < entity.kind->fields.size(); ++i) {
    const FieldDesc& field = entity.kind->fields[i];
    if (field.owner_only) {
      check_secret(entity, i, moment);
    } else {
      check_shown(
          entity, field, values_[i], [&](Tick tick) -> const Value& { return entity.fields.at(tick)[i]; }, moment);
    }
  }
}

void StateAuditor::check_transform(const ActorView& actor, const Biography& entity, const Moment& moment) const {
  const Manifest& manifest = context_.model.manifest();
  const Transform mirrored = actor.relative_transform_at(static_cast<double>(moment.tick));
  const Transform& truth = entity.places.at(moment.tick);
  const Vec3 off = mirrored.position - truth.position;
  // Under a parent that is scaled down, an offset can be so large that a float rounds it.
  const float rounding = entity.standings.at(moment.tick).parent ? length(truth.position) * 0x1p-24F : 0;
  if (!(std::max({std::abs(off.x), std::abs(off.y), std::abs(off.z)}) <= manifest.position_precision + rounding))
    context_.report_values(entity, moment.check(), moment.complaint(), "its position", mirrored.position,
                           truth.position);
  if (mirrored.rotation != truth.rotation &&
      !(angle_between(mirrored.rotation, truth.rotation) <= manifest.rotation_precision)) {
    const auto text = [](const Quat& turn) { return to_text(Values{turn.x, turn.y, turn.z, turn.w}); };
    context_.report(
        &entity, {moment.check(), moment.complaint(), "its rotation", text(mirrored.rotation), text(truth.rotation)});
  }
  // A scale does not glide, so it waits for the render time as a field does.
  const auto had_scale = [&](Tick tick) { return entity.places.at(tick).scale == mirrored.scale; };
  if (had_scale(moment.tick) || (waits(moment) && context_.model.ever(entity, 0, moment.tick, had_scale))) return;
  context_.report_values(entity, moment.check(), moment.complaint(), "its scale", mirrored.scale, truth.scale);
}

void StateAuditor::check_actor(const ActorView& actor, Stay& stay, const Moment& moment) {
  const Biography& entity = *stay.entity;
  const Tick tick = moment.tick;
  if (!entity.alive_at(tick)) {
    context_.report(&entity,
                    {SoakCheck::lifecycle, "held as of tick " + std::to_string(tick) + ", when it was not alive",
                     "its presence", "active", "not alive"});
    return;
  }
  if (context_.hearing(entity, tick) == Seeing::no) {
    context_.report(&entity,
                    {SoakCheck::secrets, "held as of tick " + std::to_string(tick) + ", when it was not to be seen"});
    return;
  }
  check_transform(actor, entity, moment);
  check_shown(
      entity, kOwnerField, actor.owner(), [&](Tick then) { return Value(entity.standings.at(then).owner); }, moment);
  const auto parent_at = [&](Tick then) { return entity.standings.at(then).parent; };
  check_shown(
      entity, kAttachedField, actor.attached(), [&](Tick then) { return Value(static_cast<bool>(parent_at(then))); },
      moment);
  check_shown(
      entity, kParentField, actor.get(parent_field(entity.kind->pool)),
      [&](Tick then) { return Value(parent_at(then)); }, moment);
  check_fields(entity, moment);
}

void StateAuditor::check_last_state(const Event& event) {
  const auto stay = context_.stays.find(event.actor.id());
  if (stay == context_.stays.end() || event.actor.confirmed_tick() < context_.model.horizon()) return;
  read_values(event.actor, stay->second.entity->kind->fields, values_);
  check_actor(event.actor, stay->second, {.tick = event.actor.confirmed_tick(), .active = false});
}

template <class View>
void StateAuditor::check_listed(const View& view, std::optional<SoakCheck> equality) {
  const ActorId id(view.id().bits());
  const auto found = context_.stays.find(id);
  if (found == context_.stays.end()) {
    context_.report(context_.model.find(id), {SoakCheck::lifecycle, "listed with no activation"});
    return;
  }
  Stay& stay = found->second;
  read_values(view, stay.entity->kind->fields, values_);
  check_told(stay);
  const Moment moment{equality ? context_.model.tick() : view.confirmed_tick(), equality};
  if (moment.tick < context_.model.horizon()) return;
  if constexpr (std::same_as<View, ActorView>) {
    check_actor(view, stay, moment);
  } else {
    check_fields(*stay.entity, moment);
  }
}

/// The world does not say of which tick its fields are. It is one of those since the client was last complete.
void StateAuditor::check_world(std::optional<SoakCheck> equality) {
  const Model& model = context_.model;
  Stay& stay = context_.stays.at({});
  const Biography& world = *stay.entity;
  read_values(MirroredWorld{context_.client}, world.kind->fields, values_);
  check_told(stay);
  if (equality) check_fields(world, {model.tick(), equality});
  const Tick complete = context_.client.complete_tick();
  const Tick first = context_.told_through < context_.newest() ? 0 : complete;
  for (std::size_t i = 0; i < values_.size() && complete > 0 && context_.told_through >= world.born; ++i) {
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
  for (const Kind& pool : context_.model.pools()) {
    for (const ActorView& actor : client.actors(pool.pool)) check_listed(actor, equality);
    listed += client.actors(pool.pool).size();
  }
  for (const PlayerView& player : client.players()) check_listed(player, equality);
  check_world(equality);
  if (listed != context_.stays.size())
    context_.report(nullptr, {SoakCheck::lifecycle, "the client lists fewer lives than it has activated"});
}

}  // namespace tidepool::testing
