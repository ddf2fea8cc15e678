#include "tidepool/pawn_step.hpp"

#include "common/base/text.hpp"
#include "common/sim/collision/wide.hpp"
#include "common/sim/stepper.hpp"

namespace tidepool {
namespace {

MoveSettings fitted_to(MoveSettings settings, Shape shape, const Bounds& bounds) {
  if (shape.radius > 0) {
    settings.radius = shape.radius;
    settings.height = shape.height;
  }
  settings.bounds = bounds;
  return settings;
}

}  // namespace

MoveSettings MovementRule::settings(float radius, float height, const Bounds& bounds) const {
  return fitted_to({.speed = speed,
                    .gravity = gravity,
                    .jump_height = jump_height,
                    .step_height = step_height,
                    .max_slope = max_slope},
                   {radius, height}, bounds);
}

float PawnStep::dt() const { return 1 / static_cast<float>(manifest().tick_rate); }
const LevelGeometry* PawnStep::geometry() const { return context_.geometry; }
const Manifest& PawnStep::manifest() const { return context_.catalog.manifest(); }
const PoolDesc& PawnStep::pool() const { return context_.catalog.desc(*context_.pawn.pool); }
bool PawnStep::alive() const { return context_.pawn.facts.alive; }
float PawnStep::speed_factor() const { return context_.pawn.facts.speed_factor; }
bool PawnStep::pushed() const { return context_.pawn.facts.pushed; }
bool PawnStep::idle() const { return context_.idle; }

void PawnStep::walk(const MoveInput& input, MoveSettings settings) {
  settings = fitted_to(settings, pool().shape, manifest().bounds);
  settings.speed *= speed_factor();
  context_.walk(*this, input, settings);
}

void PawnStep::move_by(Vec3 way) {
  Vec3& remainder = context_.pawn.facts.remainder;
  position = detail::add_step(position, way, remainder);
  if (!is_finite(remainder)) remainder = {};
}

bool PawnStep::teleport(Vec3 to) {
  if (const Bounds& bounds = manifest().bounds; clamp_to(to, bounds) != to) {
    return context_.reject(detail::hash_name("a step's teleport", context_.pawn.pool->id.key()), [&] {
      return "a step teleported " + context_.pawn.pool->title() + " to " + detail::float_text(to) +
             ", expected a place from " + detail::float_text(bounds.min) + " to " + detail::float_text(bounds.max);
    });
  }
  position = to;
  grounded = false;
  context_.pawn.facts.remainder = {};
  detail::Word& jumps = context_.pawn.row[detail::kTeleportsWord];
  jumps = (jumps + 1) % detail::kTeleportCycle;
  return true;
}

Value PawnStep::read(std::uint64_t key) const {
  const detail::Column* column = context_.catalog.find_column(*context_.pawn.pool, key);
  return column != nullptr ? column->codec.load(&context_.pawn.row[column->offset]) : Value();
}

bool PawnStep::write(std::uint64_t key, const Value& value) {
  const detail::Archetype& own = *context_.pawn.pool;
  const detail::Column* column = context_.catalog.find_column(own, key);
  if (column == nullptr) {
    return context_.reject(key ^ own.id.key(), [&] { return context_.catalog.why_not_a_field(own, key); });
  }
  if (std::ranges::count(manifest().controls.fields, column->name) == 0) {
    return context_.reject(detail::hash_name("unlisted", key), [&] {
      return "a step set field " + detail::quote(column->name) + " of " + own.title() +
             ": list it in MovementOptions::fields";
    });
  }
  const detail::Fit fit = column->codec.assign(value, &context_.pawn.row[column->offset]);
  if (fit == detail::Fit::clamped && context_.log != nullptr) context_.log->on_clamped();
  return fit != detail::Fit::rejected || context_.reject(key, [&] { return rejection(*column, value); });
}

bool PawnStep::activate(PoolId pool, const Transform& transform, Vec3 launch_velocity) {
  const detail::Archetype* from = context_.catalog.find_actor_pool(pool);
  const bool listed = from != nullptr && from->prediction_key != nullptr;
  if (listed && context_.add({from, transform, launch_velocity})) return true;
  return context_.reject(detail::hash_name("a step's activation", pool.key()), [&]() -> std::string {
    if (from == nullptr) return "a step activated a pool that the game does not have";
    if (!listed) return "a step activated " + from->title() + ": list it in MovementOptions::activates";
    return "a step activated more than " + std::to_string(kMaxActivations) + " actors of " + from->title();
  });
}

}  // namespace tidepool
