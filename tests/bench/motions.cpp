#include "tests/bench/motions.hpp"

#include <algorithm>
#include <array>

#include "tests/bench/yardstick/trace.hpp"
#include "tidepool/math.hpp"
#include "tidepool/random.hpp"

namespace tidepool::bench {
namespace {

constexpr std::uint32_t kMotionRate = 30;
constexpr float kDt = 1.0F / kMotionRate;
constexpr float kFall = 9.8F * kDt;

struct Body {
  Vec3 at{}, velocity{};
  Vec3 wish{};  ///< What its driver wants, in each motion's own terms.
  float yaw = 0, spin = 0;
};

Vec3 within(Random& random, float reach) {
  return {random.between(-reach, reach), random.between(-reach, reach), random.between(-reach, reach)};
}

Vec3 level(Vec3 v) { return {v.x, v.y, 0}; }
Vec3 turned(Vec3 v, float yaw) { return rotate(Quat::from_yaw(yaw), v); }

/// Keys for eight directions, a mouse, and jumps, on a flat floor.
void strafe(Body& body, Random& random, float /*reach*/) {
  const auto key = [&] { return 6 * std::round(random.between(-1.5F, 1.5F)); };
  if (random.chance(0.08)) body.wish = {key(), key(), 0};
  body.spin = 0.7F * body.spin + (random.chance(0.05) ? random.between(-12, 12) : random.between(-0.3F, 0.3F));
  body.yaw += body.spin * kDt;
  const float rise = body.at.z > 0 ? body.velocity.z - kFall : (random.chance(0.01) ? 4.5F : 0);
  body.velocity = lerp(level(body.velocity), turned(body.wish, body.yaw), 0.3F) + Vec3{0, 0, rise};
  body.at = body.at + body.velocity * kDt;
  body.at.z = std::max(body.at.z, 0.0F);
}

/// Up to 50 m/s, with a throttle and a wheel, over swells.
void drive(Body& body, Random& random, float /*reach*/) {
  if (random.chance(0.03)) body.wish = {random.between(10, 50), random.between(-0.8F, 0.8F), 0};
  body.spin += (body.wish.y - body.spin) * 0.15F;
  body.yaw += body.spin * kDt;
  body.velocity.x += (body.wish.x - body.velocity.x) * 0.02F;
  body.at = body.at + turned({body.velocity.x * kDt, 0, 0}, body.yaw);
  body.at.z = std::sin(body.at.x / 9) + std::sin(body.at.y / 14);
}

/// Debris that is thrown, spins, bounces and comes to rest.
void bounce(Body& body, Random& random, float /*reach*/) {
  if (body.velocity == Vec3{}) {
    if (!random.chance(0.02)) return;
    body.velocity = within(random, 6) + Vec3{0, 0, 8};
    body.spin = random.between(-10, 10);
  }
  body.velocity.z -= kFall;
  body.at = body.at + body.velocity * kDt;
  body.yaw += body.spin * kDt;
  if (body.at.z >= 0) return;
  body.at.z = 0;
  body.spin *= 0.6F;
  body.velocity = body.velocity.z < -1 ? Vec3{body.velocity.x, body.velocity.y, -body.velocity.z} * 0.6F : Vec3{};
}

/// A new step of up to 10 cm on each axis, and any heading, in each tick.
void shiver(Body& body, Random& random, float /*reach*/) {
  body.at = body.at + within(random, 0.1F);
  body.yaw = random.between(-kPi, kPi);
}

/// The same with steps of up to 2 m, on the level.
void stagger(Body& body, Random& random, float /*reach*/) {
  body.at = body.at + level(within(random, 2));
  body.yaw = random.between(-kPi, kPi);
}

/// Anywhere in the world, in each tick.
void scatter(Body& body, Random& random, float reach) {
  body.at = within(random, reach);
  body.yaw = random.between(-kPi, kPi);
}

/// To and fro by up to 50 m on each axis, with periods of 4 to 12 s. `velocity` holds the phases.
void swing(Body& body, Random& random, float /*reach*/) {
  if (body.wish == Vec3{}) {
    body.wish = (within(random, 0.5F) + Vec3{1, 1, 1}) * (kPi / 3);
    body.velocity = within(random, kPi);
  }
  body.velocity = body.velocity + body.wish * kDt;
  body.at = Vec3{std::sin(body.velocity.x), std::sin(body.velocity.y), std::sin(body.velocity.z)} * 50;
}

/// Round a circle with a radius of 5 to 40 m, at 5 to 30 m/s, facing forward.
void orbit(Body& body, Random& random, float /*reach*/) {
  if (body.spin == 0) {
    body.wish = body.at / 2;
    body.velocity = {random.between(5, 40), 0, 0};
    body.spin = random.between(5, 30) / body.velocity.x;
  }
  body.yaw += body.spin * kDt;
  body.at = body.wish + turned(body.velocity, body.yaw - kPi / 2);
}

/// Flies at up to 20 m/s towards a goal, which changes now and then, with at most 15 m/s² of steering.
void seek(Body& body, Random& random, float reach) {
  if (body.wish == Vec3{} || random.chance(0.01)) body.wish = within(random, reach * 0.8F);
  const Vec3 steering = normalized(body.wish - body.at) * 20 - body.velocity;
  body.velocity = body.velocity + steering * (std::min(15 / (length(steering) + 1e-3F), 1.0F) * kDt);
  body.at = body.at + body.velocity * kDt;
  body.yaw = std::atan2(body.velocity.y, body.velocity.x);
}

struct NamedMotion {
  std::string_view name;
  void (*move)(Body&, Random&, float reach);
};

constexpr std::array<NamedMotion, 9> kMotions{{{"shooter", strafe},
                                               {"racing", drive},
                                               {"debris", bounce},
                                               {"shiver", shiver},
                                               {"stagger", stagger},
                                               {"scatter", scatter},
                                               {"swing", swing},
                                               {"orbit", orbit},
                                               {"steer", seek}}};

/// What reaches the edge turns back.
void keep_within(Body& body, float reach) {
  const Vec3 was = body.at;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) body.at.*axis = std::clamp(was.*axis, -reach, reach);
  if (body.at != was) body.yaw += kPi;
  body.yaw -= 2 * kPi * std::floor(body.yaw / (2 * kPi));
}

}  // namespace

std::vector<std::string> motion_names() {
  std::vector<std::string> names(kMotions.size());
  std::ranges::transform(kMotions, names.begin(), &NamedMotion::name);
  return names;
}

Result<void> write_trace(const MotionTrace& trace, const std::string& path) {
  const auto* motion = std::ranges::find(kMotions, trace.motion, &NamedMotion::name);
  if (motion == kMotions.end()) return Error{ErrorCode::invalid_argument, "there is no motion " + trace.motion};
  std::ofstream file(path, std::ios::binary);
  const auto put = [&](const auto& bytes) { file.write(reinterpret_cast<const char*>(&bytes), sizeof bytes); };
  const std::uint32_t moving = trace.clients + trace.movers;
  std::vector<Body> bodies(moving + trace.idlers);
  put(yardstick::Header{{'T', 'R', 'C', '1'},
                        kMotionRate,
                        trace.ticks,
                        trace.ticks / 4,
                        trace.clients,
                        moving + trace.idlers,
                        trace.half_extent,
                        trace.view_radius});
  const auto put_body = [&](yardstick::Op op, std::uint32_t id) {
    const Body& body = bodies[id];
    const yardstick::Kind kind = id < trace.clients ? yardstick::kPlayer : yardstick::kEnemy;
    put(yardstick::Record{op, id, kind, body.at.x, body.at.y, body.at.z, body.yaw, 100});
  };

  Random random(trace.seed);
  const float reach = trace.half_extent - 1;
  for (std::uint32_t id = 0; id < bodies.size(); ++id) {
    bodies[id] = {.at = level(within(random, reach)), .yaw = random.between(0, 2 * kPi)};
    put_body(yardstick::kActivate, id);
  }
  put(yardstick::Record{});
  for (std::uint32_t tick = 1; tick < trace.ticks; ++tick) {
    for (std::uint32_t id = 0; id < moving; ++id) {
      const Vec3 was = bodies[id].at;
      motion->move(bodies[id], random, reach);
      keep_within(bodies[id], reach);
      if (bodies[id].at != was || bodies[id].spin != 0) put_body(yardstick::kMove, id);
    }
    put(yardstick::Record{});
  }
  if (!file.flush()) return Error{ErrorCode::bad_file, path + ": cannot be written"};
  return {};
}

}  // namespace tidepool::bench
