#include "server/world/placement.hpp"

#include "common/base/text.hpp"
#include "common/base/wording.hpp"
#include "common/sim/collision/wide.hpp"
#include "server/world/fields.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {
namespace {

/// The most steps of the precision in an offset as it is sent. Lines count them, and their differences, in 32 bits.
constexpr float kMostOffsetSteps = 0x1p29F;

Transform socket_transform(const Life& parent, Word socket) {
  return compose(world_transform(parent), world_of(parent).catalog().socket_offset(parent.pool->archetype(), socket));
}

[[gnu::noinline]] Transform socket_transform(const Life& life) {
  return socket_transform(*life.parent, life.words[kSocketWord]);
}

/// Under a small scale it takes a large offset to go the same way.
[[gnu::noinline]] Bounds offset_bounds(const Catalog& catalog, Vec3 scale) {
  const float reach = catalog.space().offset_bounds().max.x;
  const float least_scale = reach / (kMostOffsetSteps * catalog.manifest().position_precision);
  const auto axis = [&](float by) { return reach / std::fmax(std::fmin(std::abs(by), 1.0F), least_scale); };
  const Vec3 most{axis(scale.x), axis(scale.y), axis(scale.z)};
  return {-most, most};
}

Bounds bounds_for(const Life& life) {
  const Catalog& catalog = world_of(life).catalog();
  return life.parent == nullptr ? catalog.manifest().bounds : offset_bounds(catalog, socket_transform(life).scale);
}

/// Chooses the `offset_factor` of an attached actor: at least its socket's scale, if its offset leaves room for that.
[[gnu::noinline]] void fit_offset_factor(Life& life) {
  const float most = kMostOffsetSteps * world_of(life).catalog().manifest().position_precision;
  const auto exponent = [most](float scale, float offset) {
    Word chosen = 0;
    for (float factor = 1; factor < std::abs(scale) && std::abs(offset) * factor * 2 <= most; factor *= 2) {
      if (++chosen == low_bits(kOffsetExponentBits)) break;
    }
    return chosen;
  };
  const Vec3 scale = socket_transform(life).scale;
  const auto [x, y, z] = life.local.position;
  const Word exponents = exponent(scale.x, x) | exponent(scale.y, y) << kOffsetExponentBits |
                         exponent(scale.z, z) << 2 * kOffsetExponentBits;
  const Word word = exponents << SocketPath::kBits | SocketPath::of(life.words[kSocketWord]).word();
  if (word == life.words[kSocketWord]) return;
  write_word(life, kSocketWord, word);
  world_of(life).mark(life, dirt::kMoved);
}

/// For an actor whose scale in the world may have changed.
void fit_descendants(const Life& life) {
  for (Life* child = life.children.front(); child != nullptr; child = child->sibling.next) {
    fit_offset_factor(*child);
    fit_descendants(*child);
  }
}

bool contains(const Bounds& bounds, Vec3 v) {
  const auto& [low, high] = bounds;
  return v.x >= low.x && v.x <= high.x && v.y >= low.y && v.y <= high.y && v.z >= low.z && v.z <= high.z;
}

float square_of(Quat q) { return q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w; }

[[gnu::noinline]] Error reject_position(const ActorPool& pool, Vec3 position, const Bounds& bounds) {
  const bool in_world = bounds == pool.world().catalog().manifest().bounds;
  return pool.world().reject(pool.archetype(), in_world ? "the position" : "the offset", float_text(position),
                             "a point from " + float_text(bounds.min) + " to " + float_text(bounds.max) +
                                 (in_world ? ", the world's bounds" : ""));
}

[[gnu::noinline]] Error reject_rotation(const ActorPool& pool) {
  return pool.world().reject(pool.archetype(), "the rotation", "zero or not finite", "a unit quaternion");
}

[[gnu::noinline]] Error reject_vector(const ActorPool& pool, std::string_view what, Vec3 given) {
  return pool.world().reject(pool.archetype(), what, float_text(given), "a finite value");
}

void move_to(Life& life, Vec3 position) {
  if (life.local.position == position) return;
  life.local.position = position;
  world_of(life).mark(life, dirt::kMoved);
  world_of(life).displace(life);
  if (life.parent != nullptr) [[unlikely]] {
    fit_offset_factor(life);
  }
}

[[gnu::noinline]] void change_scale(Life& life, Vec3 scale) {
  if (!is_finite(scale)) {
    reject_vector(*life.pool, "the scale", scale);
    return;
  }
  life.local.scale = scale;
  life.scaled = true;
  world_of(life).displace(life);
  write_column(life, *life.pool->archetype().find("$scale"), scale);
  fit_descendants(life);
}

/// With `whole`, its rotation and scale too.
[[gnu::noinline]] bool place_attached(Life& life, const Transform& transform, bool whole) {
  const auto offset = check_offset(*life.pool, *life.parent, life.words[kSocketWord], transform, true);
  if (!offset) return false;
  note_move(life, transform.position - world_transform(life).position);
  set_local(life, whole ? *offset : Transform{offset->position, life.local.rotation, life.local.scale});
  return true;
}

int height_of(const Life& life) {
  int height = 0;
  for (const Life* child = life.children.front(); child != nullptr; child = child->sibling.next) {
    height = std::max(height, 1 + height_of(*child));
  }
  return height;
}

void set_parent(Life& life, Life* parent, Word socket) {
  if (life.parent != nullptr) life.parent->children.erase(life, &Life::sibling);
  if (parent != nullptr) parent->children.push_back(life, &Life::sibling);
  life.parent = parent;
  life.velocity = {};
  write_word(life, kParentWord, parent != nullptr ? parent->id.bits() : 0);
  write_word(life, kSocketWord, socket);
  if (life.pool->archetype().is_effect) write_word(life, kPartWord, 0);
  world_of(life).displace(life);
  world_of(life).mark(life, dirt::kAudience | dirt::kMoved);
  if (parent != nullptr) fit_offset_factor(life);
  fit_descendants(life);
}

}  // namespace

Transform world_transform(const Life& life) {
  return life.parent == nullptr ? life.local : compose(socket_transform(life), life.local);
}

Result<void> check_transform(const ActorPool& pool, const Transform& transform, const Bounds& bounds) {
  if (!contains(bounds, transform.position)) return reject_position(pool, transform.position, bounds);
  if (!std::isnormal(square_of(transform.rotation))) return reject_rotation(pool);
  if (!is_finite(transform.scale)) return reject_vector(pool, "the scale", transform.scale);
  return {};
}

Result<void> check_velocity(const ActorPool& pool, Vec3 velocity) {
  if (!is_finite(velocity)) return reject_vector(pool, "the velocity", velocity);
  return {};
}

Result<Transform> check_offset(const ActorPool& pool, const Life& parent, Word socket, const Transform& given,
                               bool in_world) {
  const Transform frame = socket_transform(parent, socket);
  if (const auto [x, y, z] = frame.scale; in_world && (x == 0 || y == 0 || z == 0)) {
    return pool.world().reject(pool.archetype(), "the parent's scale", float_text(frame.scale),
                               "no zero, for a place in the world to have an offset");
  }
  const Transform offset = in_world ? relative_to(frame, given) : given;
  if (auto fits = check_transform(pool, offset, offset_bounds(pool.world().catalog(), frame.scale)); !fits)
    return fits.error();
  return offset;
}

[[gnu::flatten]] bool place(Life& life, const Transform& transform) {
  if (life.parent != nullptr) [[unlikely]] {
    return place_attached(life, transform, true);
  }
  if (!check_transform(*life.pool, transform, bounds_for(life))) return false;
  note_move(life, transform.position - life.local.position);
  set_local(life, transform);
  return true;
}

bool place(Life& life, Vec3 position) {
  if (life.parent != nullptr) [[unlikely]] {
    return place_attached(life, {.position = position}, false);
  }
  if (const Bounds bounds = bounds_for(life); !contains(bounds, position)) [[unlikely]] {
    reject_position(*life.pool, position, bounds);
    return false;
  }
  note_move(life, position - life.local.position);
  move_to(life, position);
  return true;
}

bool place_relative(Life& life, const Transform& transform) {
  if (!check_transform(*life.pool, transform, bounds_for(life))) return false;
  set_local(life, transform);
  return true;
}

bool set_world_rotation(Life& life, Quat rotation) {
  return set_local_rotation(life,
                            life.parent == nullptr ? rotation : inverse(socket_transform(life).rotation) * rotation);
}

void set_local(Life& life, const Transform& transform) {
  set_local_position(life, transform.position);
  set_local_rotation(life, transform.rotation);
  if (transform.scale != (life.scaled ? life.local.scale : Transform().scale)) change_scale(life, transform.scale);
}

void set_local_position(Life& life, Vec3 position) {
  if (const Bounds bounds = bounds_for(life); !contains(bounds, position)) [[unlikely]] {
    if (!is_finite(position)) reject_position(*life.pool, position, bounds);
    position = clamp_to(is_finite(position) ? position : life.local.position, bounds);
  }
  move_to(life, position);
}

bool set_local_rotation(Life& life, Quat rotation) {
  auto& [x, y, z, w] = rotation;
  const float square = square_of(rotation);
  if (!(std::abs(square - 1) < 1e-6F)) [[unlikely]] {
    if (!std::isnormal(square)) {
      reject_rotation(*life.pool);
      return false;
    }
    const float shrink = 1 / std::sqrt(square);
    rotation = {x * shrink, y * shrink, z * shrink, w * shrink};
  }
  if (life.local.rotation == rotation) return true;
  life.local.rotation = rotation;
  world_of(life).mark(life, dirt::kTurned);
  world_of(life).displace(life);
  return true;
}

bool set_velocity(Life& life, Vec3 velocity) {
  life.pushed |= is_finite(velocity);
  if (velocity == life.velocity) return true;
  if (!check_velocity(*life.pool, velocity)) return false;
  life.velocity = velocity;
  world_of(life).mark(life, dirt::kVelocity);
  world_of(life).keep_moving(life);
  return true;
}

[[gnu::noinline]] void note_jump(Life& life) {
  if ((life.dirty & (dirt::kBorn | dirt::kJumped)) != 0) return;
  write_word(life, kJumpsWord, (life.words[kJumpsWord] + 1) % kJumpCycle);
  world_of(life).mark(life, dirt::kJumped);
}

void note_move(Life& life, Vec3 way) {
  const float most = world_of(life).settings().teleport_distance;
  if (dot(way, way) > most * most && most > 0) [[unlikely]] {
    note_jump(life);
  }
}

void drift(Life& life, float seconds, Vec3& remainder) {
  const Vec3 from = life.local.position;
  // One that is large enough to show here was left at another place, from which the game has moved it.
  if (from + remainder != from) remainder = {};
  move_to(life, clamp_to(add_step(from, life.velocity * seconds, remainder), bounds_for(life)));
}

Result<void> check_depth(const Life* life, const Life& parent) {
  int depth = life != nullptr ? height_of(*life) : 0;
  for (const Life* above = &parent; above != nullptr; above = above->parent, ++depth) {
    if (above == life) return Error{ErrorCode::invalid_argument, "an actor cannot be attached to itself or below it"};
  }
  if (depth <= Actor::kMaxAttachDepth) return {};
  return Error{ErrorCode::invalid_argument,
               "a chain of attached actors may be at most " + number(Actor::kMaxAttachDepth) + " deep"};
}

Result<Word> find_socket(const std::vector<SocketDesc>& sockets, std::string_view name, std::string_view noun,
                         std::string_view owner) {
  if (const Word socket = number_of(sockets, name); socket != 0 || name.empty()) return socket;
  const WordList names = names_of(sockets);
  return Error{ErrorCode::invalid_argument,
               std::string(noun) + " " + quote(owner) + " has no socket " + quote(name) + suggestion(name, names)};
}

Result<Word> find_socket(const Life& actor, std::string_view name) {
  const PoolDesc& desc = world_of(actor).catalog().desc(actor.pool->archetype());
  return find_socket(desc.sockets, name, "pool", desc.name);
}

Result<void> attach(Life& life, Life& parent, const AttachOptions& options) {
  const auto socket = find_socket(parent, options.socket);
  if (!socket) return socket.error();
  if (auto allowed = check_depth(&life, parent); !allowed) return allowed;
  const Transform given = options.keep_world ? world_transform(life) : options.offset;
  const auto offset = check_offset(*life.pool, parent, *socket, given, options.keep_world);
  if (!offset) return offset.error();
  attach_at(life, parent, *socket,
            {.offset = *offset, .keep_world = options.keep_world, .with_parent = options.with_parent});
  return {};
}

void attach_at(Life& life, Life& parent, Word socket, const AttachOptions& options) {
  const Transform was = world_transform(life);
  set_parent(life, &parent, socket);
  life.with_parent = options.with_parent;
  set_local(life, options.offset);
  if (!options.keep_world) note_move(life, world_transform(life).position - was.position);
}

void detach(Life& life) {
  if (life.parent == nullptr) return;
  const Transform was = world_transform(life);
  set_parent(life, nullptr, 0);
  set_local(life, was);
}

}  // namespace tidepool::detail
