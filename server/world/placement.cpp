#include "server/world/placement.hpp"

#include "common/base/text.hpp"
#include "common/base/wording.hpp"
#include "server/world/fields.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {
namespace {

const Bounds& bounds_for(const Life& life) {
  const Catalog& catalog = world_of(life).catalog();
  return life.parent == nullptr ? catalog.manifest().bounds : catalog.space().offset_bounds();
}

bool contains(const Bounds& bounds, Vec3 v) {
  const auto& [low, high] = bounds;
  return v.x >= low.x && v.x <= high.x && v.y >= low.y && v.y <= high.y && v.z >= low.z && v.z <= high.z;
}

void count_clamped(const Life& life) { ++world_of(life).stats().clamped_writes; }

void move_to(Life& life, Vec3 position) {
  if (life.local.position == position) return;
  life.local.position = position;
  world_of(life).mark(life, dirt::kMoved);
  world_of(life).displace(life);
}

[[gnu::noinline]] void change_scale(Life& life, Vec3 scale) {
  if (!is_finite(scale)) {
    count_clamped(life);
    return;
  }
  life.local.scale = scale;
  life.scaled = true;
  world_of(life).displace(life);
  write_column(life, *life.pool->archetype().find("$scale"), scale);
}

[[gnu::noinline]] Transform socket_transform(const Life& life) {
  const Life& parent = *life.parent;
  return compose(world_transform(parent),
                 world_of(life).catalog().socket_offset(parent.pool->archetype(), life.words[kSocketWord]));
}

[[gnu::noinline]] void set_attached_transform(Life& life, const Transform& transform) {
  set_world_transform(life, transform);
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
  // The transform that is about to be set may be refused, and the one that is left must still be within bounds.
  move_to(life, clamp_to(life.local.position, bounds_for(life)));
  world_of(life).mark(life, dirt::kAudience);
}

}  // namespace

Transform world_transform(const Life& life) {
  return life.parent == nullptr ? life.local : compose(socket_transform(life), life.local);
}

Transform to_local(const Life& life, const Transform& world) {
  return life.parent == nullptr ? world : relative_to(socket_transform(life), world);
}

void set_world_transform(Life& life, const Transform& transform) { set_local(life, to_local(life, transform)); }

[[gnu::flatten]] void place(Life& life, const Transform& transform) {
  const Vec3 was = life.local.position;
  if (life.parent == nullptr) [[likely]] {
    set_local(life, transform);
  } else {
    set_attached_transform(life, transform);
  }
  note_move(life, life.local.position - was);
}

void set_local(Life& life, const Transform& transform) {
  set_local_position(life, transform.position);
  set_local_rotation(life, transform.rotation);
  if (transform.scale != (life.scaled ? life.local.scale : Transform().scale)) change_scale(life, transform.scale);
}

void set_local_position(Life& life, Vec3 position) {
  if (const Bounds& bounds = bounds_for(life); !contains(bounds, position)) [[unlikely]] {
    count_clamped(life);
    position = clamp_to(is_finite(position) ? position : life.local.position, bounds);
  }
  move_to(life, position);
}

void set_local_rotation(Life& life, Quat rotation) {
  auto& [x, y, z, w] = rotation;
  const float square = x * x + y * y + z * z + w * w;
  if (!(std::abs(square - 1) < 1e-6F)) [[unlikely]] {
    if (!std::isnormal(square)) {
      count_clamped(life);
      return;
    }
    const float shrink = 1 / std::sqrt(square);
    rotation = {x * shrink, y * shrink, z * shrink, w * shrink};
  }
  if (life.local.rotation == rotation) return;
  life.local.rotation = rotation;
  world_of(life).mark(life, dirt::kTurned);
  world_of(life).displace(life);
}

void set_velocity(Life& life, Vec3 velocity) {
  if (velocity == life.velocity) return;
  if (!is_finite(velocity)) {
    count_clamped(life);
    return;
  }
  life.velocity = velocity;
  world_of(life).mark(life, dirt::kVelocity);
  world_of(life).keep_moving(life);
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

void drift(Life& life, float seconds) {
  move_to(life, clamp_to(life.local.position + life.velocity * seconds, bounds_for(life)));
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
  attach_at(life, parent, *socket, options);
  return {};
}

void attach_at(Life& life, Life& parent, Word socket, const AttachOptions& options) {
  const Transform was = world_transform(life);
  set_parent(life, &parent, socket);
  life.with_parent = options.with_parent;
  if (options.keep_world) {
    set_world_transform(life, was);
  } else {
    set_local(life, options.offset);
    note_move(life, world_transform(life).position - was.position);
  }
}

void detach(Life& life) {
  if (life.parent == nullptr) return;
  Transform was = world_transform(life);
  set_parent(life, nullptr, 0);
  // It may have hung out over the bounds, which is no fault of any write.
  was.position = clamp_to(was.position, bounds_for(life));
  set_local(life, was);
}

}  // namespace tidepool::detail
