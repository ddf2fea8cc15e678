#include "gameplay/ai/steering.hpp"

#include <algorithm>

#include "common/sim/collision/wide.hpp"
#include "server/world/placement.hpp"
#include "server/world/world_state.hpp"
#include "tidepool/combat.hpp"
#include "tidepool/movement.hpp"

namespace tidepool::detail {

void Steering::start_tick() {
  crowd_.start_tick();
  paths_.serve(terrain_);
}

void Steering::end_match() {
  terrain_ = Terrain::of(world_);
  paths_.clear();
  crowd_.start_tick();
}

bool Steering::sees(const AiState& mind, Vec3 point) const {
  // What has no shape is at its feet, and a line along the floor would touch it.
  constexpr Vec3 kOffTheFloor{0, 0, 0.05F};
  const float eye = mind.build.lift > 0 ? 0 : terrain_.config().agent_height / 2;
  return terrain_.is_clear(world_transform(*mind.entity).position + Vec3{0, 0, eye}, point + kOffTheFloor);
}

bool Steering::can_reach(const AiState& mind, Vec3 point, float reach) const {
  const Entity& entity = *mind.entity;
  const Vec3 way = point - (entity.parent == nullptr ? entity.local : world_transform(entity)).position;
  if (!(length(flat(way)) <= reach)) return false;
  if (terrain_.navigator() != nullptr && std::abs(way.z) > std::max(reach, terrain_.config().agent_height))
    return false;
  return sees(mind, point);
}

Status Steering::plan(AiState& mind, Vec3 goal, const MoveToOptions& options) {
  const bool by_path = terrain_.navigator() != nullptr;
  const bool sound = is_finite(by_path ? goal : flat(goal)) && std::isnormal(options.speed) && options.speed > 0;
  if (!sound || mind.entity->parent != nullptr) return Status::failure;
  goal = clamp_to(goal, world_.catalog().manifest().bounds);
  // Only one can stand on the very spot.
  const float slack = mind.course.crowded && !(options.reach > 0) ? 1.25F * mind.build.spacing : kArrivalSlack;
  const float reach = std::max(slack, options.reach);
  if (by_path ? can_reach(mind, goal, reach) : flat_distance(goal, mind.entity->local.position) <= reach) {
    return Status::success;
  }
  const Status status = by_path ? plan_path(mind, goal, slack) : Status::running;
  if (status == Status::running) mind.wish = {goal, options};
  return status;
}

Status Steering::plan_path(AiState& mind, Vec3 goal, float slack) {
  const Route& route = mind.route;
  if (!find_footing(mind) || route.is_dead_end(goal, world_.tick())) return Status::failure;
  if (route.has_ended_at(goal, slack)) return Status::success;
  if (route.leads_to(goal)) return Status::running;
  paths_.ask(terrain_, mind, goal);
  if (route.is_dead_end(goal, world_.tick())) return Status::failure;
  return route.has_ended_at(goal, slack) ? Status::success : Status::running;
}

bool Steering::find_footing(AiState& mind) const {
  Entity& entity = *mind.entity;
  // Farther than rounding explains, the rules have moved it.
  if (!mind.route.place() || length(entity.local.position - mind.stands) > 2 * kArrivalSlack) {
    mind.route.put_at(terrain_.place_for(entity.local.position));
    if (!mind.route.place()) return false;
    mind.stands = stance_at(mind, *mind.route.place());
  }
  set_local_position(entity, mind.stands);
  return true;
}

Vec3 Steering::stance_at(const AiState& mind, const NavPoint& place) const {
  return clamp_to(terrain_.ground_at(place) + Vec3{0, 0, mind.build.lift}, world_.catalog().manifest().bounds);
}

void Steering::halt(AiState& mind) {
  if (std::exchange(mind.course.speed, 0.0F) != 0) set_velocity(*mind.entity, {});
}

void Steering::steer(AiState& mind, bool free) {
  Entity& entity = *mind.entity;
  const bool by_path = terrain_.navigator() != nullptr;
  const float dt = world_.front().dt();
  const float factor = free && entity.parent == nullptr ? world_.front().combat().speed_factor(entity.id) : 0;
  const float speed = mind.wish.options.speed * factor;
  // A velocity that the rules gave one who stands is theirs.
  bool moves = factor > 0 && (speed > 0 || mind.course.speed != 0 || entity.velocity == Vec3{});
  if (moves && by_path && speed > 0) moves = find_footing(mind);
  CrowdBody body{
      .position = entity.local.position, .radius = mind.build.spacing / 2, .keeps_left = entity.row % 2 == 0};
  const Vec3 step = moves ? choose_step(mind, speed * dt, body) : Vec3{};
  if (step == Vec3{} || (by_path && !find_footing(mind))) {
    halt(mind);
  } else if (by_path) {
    step_on_ground(mind, step, body.wanted);
  } else if (step == body.wanted) {
    keep_line(mind, speed);
  } else {
    const auto [low, high] = world_.catalog().manifest().bounds;
    step_by(mind, clamp_to(step, {low - entity.local.position, high - entity.local.position}), body.wanted);
  }
  // One who walks has the velocity that it chose, whatever the rules have set.
  if (mind.course.speed != 0) entity.pushed = false;
  body.step = flat(entity.velocity) * dt;
  body.position = entity.local.position + entity.velocity * dt;
  body.left -= dot(body.step, normalized(body.wanted));
  mind.course.body = body.radius > 0 && entity.parent == nullptr ? crowd_.add(body) : Crowd::kNobody;
}

Vec3 Steering::choose_step(AiState& mind, float pace, CrowdBody& body) const {
  constexpr float kPushSpeed = 3;
  const auto& [goal, options] = mind.wish;
  if (pace > 0 && terrain_.navigator() == nullptr) {
    body.left = flat_distance(goal, body.position);
    body.wanted = flat(goal - body.position) * (pace / std::max(pace, body.left));
  } else if (pace > 0 && mind.route.leads_toward(goal)) {
    body.left = mind.route.left();
    body.wanted = mind.route.next_step(pace, options.reach);
  }
  // One who was alone looks round only in every other tick.
  const bool looks = mind.course.crowded || (world_.tick() + mind.entity->row) % 2 == 0;
  if (body.radius == 0 || !looks) return body.wanted;
  const auto [step, crowded] = crowd_.adjust(body, mind.course.body, options.reach, kPushSpeed * world_.front().dt());
  mind.course.crowded = crowded;
  return step;
}

void Steering::keep_line(AiState& mind, float speed) const {
  Entity& entity = *mind.entity;
  Course& course = mind.course;
  const float dt = world_.front().dt();
  const Vec3 way = flat(mind.wish.goal - entity.local.position);
  const float distance = length(way);
  if (course.speed == speed && course.ends > world_.tick()) {
    const Vec3 ahead = entity.velocity * (static_cast<float>(course.ends - world_.tick()) * dt);
    if (length(way - ahead) <= kToleratedMiss * distance) return;
  }
  const float ticks = steps_for(distance, speed * dt);
  course.speed = speed;
  course.ends = world_.tick() + static_cast<Tick>(ticks);
  // Where a full last step could overshoot, every step is a little shorter, so that the line ends at the goal.
  const bool exact = mind.wish.options.reach < speed * dt;
  set_velocity(entity, way * (exact ? 1 / (ticks * dt) : speed / distance));
  set_local_rotation(entity, facing(way));
}

void Steering::step_by(AiState& mind, Vec3 step, Vec3 heading) const {
  // Metres. A velocity that differs only by rounding would cost clients a new line.
  constexpr float kSameStep = 5e-4F;
  const float same = heading != Vec3{} ? std::min(kSameStep, length(heading) / 100) : kSameStep;
  Entity& entity = *mind.entity;
  const float dt = world_.front().dt();
  const bool stands = length(step) < same;
  if (stands || length(step - entity.velocity * dt) > same) {
    set_velocity(entity, stands ? Vec3{} : step * (1 / dt));
    if (heading != Vec3{}) set_local_rotation(entity, facing(heading));
  }
  mind.course.speed = length(entity.velocity);
  mind.course.ends = 0;
}

void Steering::step_on_ground(AiState& mind, Vec3 step, Vec3 heading) const {
  const NavigationConfig& config = terrain_.config();
  const NavPoint from = *mind.route.place();
  step += flat(mind.remainder);
  NavPoint to = terrain_.navigator()->walk(from, from.position + step);
  // A long step may have slid round a corner, and the actor goes in a straight line.
  const Vec3 waist{0, 0, config.agent_height / 2};
  const float safe = config.agent_radius / 2;
  if (length(step) > safe && !terrain_.is_clear(from.position + waist, to.position + waist)) {
    step = normalized(step) * safe;
    to = terrain_.navigator()->walk(from, from.position + step);
  }
  const Vec3 short_by = flat(step - (to.position - from.position));
  mind.remainder = length(short_by) <= 2 * clearance_at(from.position) ? short_by : Vec3{};
  mind.route.advance(step, to, mind.course.crowded);
  mind.stands = stance_at(mind, to);
  step_by(mind, mind.stands - mind.entity->local.position, heading);
}

bool Steering::move_pushed(AiState& mind) const {
  Entity& entity = *mind.entity;
  if (terrain_.navigator() == nullptr || terrain_.geometry() == nullptr || entity.parent != nullptr) return false;
  const NavigationConfig& config = terrain_.config();
  const Shape shape = world_.catalog().desc(entity.pool->archetype()).shape;
  const bool shaped = shape.radius > 0;
  // What has no shape is at its feet.
  const Vec3 lift{0, 0, shaped ? 0 : config.agent_height / 2}, way = normalized(flat(entity.velocity));
  const Bounds& bounds = world_.catalog().manifest().bounds;
  const MoveSettings settings{.radius = shaped ? shape.radius : config.agent_radius,
                              .height = shaped ? shape.height : config.agent_height,
                              .speed = length(flat(entity.velocity)),
                              .gravity = 0,
                              .step_height = config.max_climb,
                              .max_slope = config.max_slope,
                              .bounds = {bounds.min + lift, bounds.max + lift}};
  const MoveState from{
      .position = entity.local.position + lift, .velocity = entity.velocity, .remainder = mind.remainder};
  const MoveState end = step_movement(from, {way.x, way.y}, settings, terrain_.geometry(), world_.front().dt());
  mind.remainder = end.remainder;
  set_local_position(entity, clamp_to(end.position - lift, bounds));
  return true;
}

}  // namespace tidepool::detail
