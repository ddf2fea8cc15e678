#include "common/sim/stepper.hpp"

#include "common/base/callback.hpp"
#include "common/sim/collision/walker.hpp"

namespace tidepool::detail {

bool StepContext::add(Launch launch) {
  launch.ordinal = static_cast<std::uint32_t>(std::ranges::count(launches, launch.pool, &Launch::pool));
  if (launch.ordinal < PawnStep::kMaxActivations) launches.push_back(launch);
  return launch.ordinal < PawnStep::kMaxActivations;
}

void StepContext::walk(PawnStep& step, const MoveInput& input, const MoveSettings& settings) const {
  const MoveState end = step_movement({step.position, step.velocity, step.grounded, pawn.facts.remainder}, input,
                                      settings, geometry, step.dt());
  static_cast<PawnState&>(step) = {end.position, step.rotation, end.velocity, end.grounded};
  pawn.facts.remainder = end.remainder;
}

Stepper::Stepper(const Catalog& catalog, const Schema& schema, StepLog* log) : catalog_(catalog), log_(log) {
  if (const auto& declared = schema.declarations().movements; !declared.empty()) custom_ = declared.front().step;
  if (!controls().custom || custom_) input_ = catalog.find_input(input_pool(controls().input));
  if (input_ != nullptr) resting_ = input_->initial;
  launches_.reserve(PawnStep::kMaxActivations);
}

const Word* Stepper::resting(const NumberedInput& last) {
  for (const Column& column : input_->layout(Part::shared).columns) {
    if (column.codec.type() != FieldType::angle) continue;
    resting_[column.offset] = (last.words.empty() ? input_->initial : last.words)[column.offset];
  }
  return resting_.data();
}

void Stepper::walk(PawnStep& pawn, const StepContext& context, const Message& input) const {
  const MovementRule& rule = *controls().movement;
  MoveSettings settings = rule.settings(0, 0, {});
  MoveInput wish;
  if (pawn.alive() && !pawn.idle()) {
    wish = {held<float>(input.value(rule.x)), held<float>(input.value(rule.y)), held<bool>(input.value(rule.jump))};
    const Vec3 way{wish.x, wish.y, 0};
    if (!rule.aim.empty()) pawn.rotation = Quat::from_yaw(held<float>(input.value(rule.aim)));
    if (rule.aim.empty() && way != Vec3{}) pawn.rotation = facing(way);
  }
  if (!pawn.pushed()) {
    pawn.walk(wish, settings);
    return;
  }
  // A velocity that the game has set takes the place of one step's walk.
  const Vec3 across{pawn.velocity.x, pawn.velocity.y, 0};
  const Shape shape = pawn.pool().shape;
  settings = rule.settings(shape.radius, shape.height, pawn.manifest().bounds);
  settings.speed = length(across);
  context.walk(pawn, {normalized(across).x, normalized(across).y}, settings);
}

/// Leaves the state as the server's world will store it.
void Stepper::settle(PawnState& state, const StepContext& context) const {
  const PawnState& was = context.pawn.facts;
  auto& [x, y, z, w] = state.rotation;
  const float square = x * x + y * y + z * z + w * w;
  if (!is_finite(state.position) || !is_finite(state.velocity) || !std::isnormal(square)) {
    context.reject(hash_name("a step's motion", context.pawn.pool->id.key()), [&] {
      return "a step left " + context.pawn.pool->title() + " with a position, velocity or rotation that is not finite";
    });
  }
  state.position = clamp_to(is_finite(state.position) ? state.position : was.position, catalog_.manifest().bounds);
  if (!is_finite(state.velocity)) state.velocity = was.velocity;
  if (std::abs(square - 1) < 1e-6F) return;
  const float shrink = 1 / std::sqrt(square);
  state.rotation = std::isnormal(square) ? Quat{x * shrink, y * shrink, z * shrink, w * shrink} : was.rotation;
}

std::span<const Launch> Stepper::step(PawnSnapshot& pawn, const NumberedInput& input, bool idle,
                                      const LevelGeometry* geometry) {
  launches_.clear();
  StepContext context{catalog_, pawn, geometry, idle, launches_, log_};
  const Message members(*input_, idle ? resting(input) : input.words.data());
  PawnStep step(pawn.facts, context);
  if (controls().custom) call_game([&] { custom_(step, members); });
  if (controls().movement) walk(step, context, members);
  settle(step, context);
  static_cast<PawnState&>(pawn.facts) = static_cast<const PawnState&>(step);
  pawn.facts.pushed = false;
  if (const auto& rule = controls().shooting) {
    const bool fire = !idle && held<bool>(members.value(rule->fire));
    if (const auto shot = step_weapon(catalog_, *rule, pawn, fire, input.number)) context.add(*shot);
  }
  return launches_;
}

}  // namespace tidepool::detail
