#include "tidepool/pawn_step.hpp"

#include "common/level/wide.hpp"
#include "common/pawn/stepper.hpp"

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
  if (is_finite(position + way)) position = detail::add_step(position, way, context_.pawn.facts.remainder);
}

void PawnStep::teleport(Vec3 to) {
  position = to;
  grounded = false;
  context_.pawn.facts.remainder = {};
  detail::Word& jumps = context_.pawn.row[detail::kJumpsWord];
  jumps = (jumps + 1) % detail::kJumpCycle;
}

Value PawnStep::read(std::uint64_t key) const {
  const detail::Column* column = context_.catalog.find_column(*context_.pawn.pool, key);
  return column != nullptr ? column->codec.load(&context_.pawn.row[column->offset]) : Value();
}

bool PawnStep::write(std::uint64_t key, const Value& value) {
  const detail::Column* column = context_.catalog.find_column(*context_.pawn.pool, key);
  if (column == nullptr || std::ranges::count(manifest().controls.fields, column->name) == 0) return false;
  return column->codec.assign(value, &context_.pawn.row[column->offset]) != detail::Fit::rejected;
}

bool PawnStep::activate(PoolId pool, const Transform& transform, Vec3 launch_velocity) {
  const detail::Archetype* from = context_.catalog.find_actor_pool(pool);
  return from != nullptr && from->prediction_key != nullptr && context_.add({from, transform, launch_velocity});
}

}  // namespace tidepool
