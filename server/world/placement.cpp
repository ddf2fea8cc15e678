#include "server/world/placement.hpp"

#include "common/base/text.hpp"
#include "server/world/fields.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {
namespace {

bool finite(Vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

const Bounds& bounds_for(const Life& life) {
  const Catalog& catalog = world_of(life).catalog();
  return life.parent == nullptr ? catalog.manifest().bounds : catalog.space().offset_bounds();
}

bool contains(const Bounds& bounds, Vec3 v) {
  const auto& [low, high] = bounds;
  return v.x >= low.x && v.x <= high.x && v.y >= low.y && v.y <= high.y && v.z >= low.z && v.z <= high.z;
}

Vec3 clamp(Vec3 v, const Bounds& to) {
  return {std::clamp(v.x, to.min.x, to.max.x), std::clamp(v.y, to.min.y, to.max.y),
          std::clamp(v.z, to.min.z, to.max.z)};
}

void count_clamped(const Life& life) { ++world_of(life).stats().clamped_writes; }

void move_to(Life& life, Vec3 position) {
  if (std::exchange(life.local.position, position) != position) world_of(life).mark(life, dirt::kMoved);
}

[[gnu::noinline]] void change_scale(Life& life, Vec3 scale) {
  if (!finite(scale)) {
    count_clamped(life);
    return;
  }
  life.local.scale = scale;
  life.scaled = true;
  write_column(life, *life.pool->archetype().find("$scale"), scale);
}

[[gnu::noinline]] Transform socket_transform(const Life& life) {
  const Life& parent = *life.parent;
  return compose(world_transform(parent),
                 world_of(life).catalog().socket_offset(parent.pool->archetype(), life.words[kSocketWord]));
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
  // The transform that is about to be set may be refused, and the one that is left must still be within bounds.
  move_to(life, clamp(life.local.position, bounds_for(life)));
  world_of(life).mark(life, dirt::kAudience);
}

}  // namespace

Transform world_transform(const Life& life) {
  return life.parent == nullptr ? life.local : compose(socket_transform(life), life.local);
}

Transform to_local(const Life& life, const Transform& world) {
  return life.parent == nullptr ? world : relative_to(socket_transform(life), world);
}

[[gnu::flatten]] void set_world_transform(Life& life, const Transform& transform) {
  if (life.parent == nullptr) {
    set_local(life, transform);
  } else {
    set_local(life, to_local(life, transform));
  }
}

void set_local(Life& life, const Transform& transform) {
  set_local_position(life, transform.position);
  set_local_rotation(life, transform.rotation);
  if (transform.scale != (life.scaled ? life.local.scale : Transform().scale)) change_scale(life, transform.scale);
}

void set_local_position(Life& life, Vec3 position) {
  if (const Bounds& bounds = bounds_for(life); !contains(bounds, position)) [[unlikely]] {
    count_clamped(life);
    position = clamp(finite(position) ? position : life.local.position, bounds);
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
  if (std::exchange(life.local.rotation, rotation) != rotation) world_of(life).mark(life, dirt::kTurned);
}

void set_velocity(Life& life, Vec3 velocity) {
  if (velocity == life.velocity) return;
  if (!finite(velocity)) {
    count_clamped(life);
    return;
  }
  life.velocity = velocity;
  world_of(life).mark(life, dirt::kVelocity);
  world_of(life).keep_moving(life);
}

void drift(Life& life, float seconds) {
  move_to(life, clamp(life.local.position + life.velocity * seconds, bounds_for(life)));
}

Result<void> attach(Life& life, Life& parent, const AttachOptions& options) {
  const PoolDesc& desc = world_of(life).catalog().desc(parent.pool->archetype());
  const auto socket = std::ranges::find(desc.sockets, options.socket, &SocketDesc::name);
  if (socket == desc.sockets.end() && !options.socket.empty()) {
    return Error{ErrorCode::invalid_argument, "pool " + quote(desc.name) + " has no socket " + quote(options.socket)};
  }
  int depth = height_of(life);
  for (const Life* above = &parent; above != nullptr; above = above->parent, ++depth) {
    if (above == &life) return Error{ErrorCode::invalid_argument, "an actor cannot be attached to itself or below it"};
  }
  if (depth > Actor::kMaxAttachDepth) {
    return Error{ErrorCode::invalid_argument,
                 "a chain of attached actors may be at most " + number(Actor::kMaxAttachDepth) + " deep"};
  }
  const Transform was = world_transform(life);
  set_parent(life, &parent, options.socket.empty() ? 0 : static_cast<Word>(socket - desc.sockets.begin() + 1));
  life.with_parent = options.with_parent;
  if (options.keep_world) {
    set_world_transform(life, was);
  } else {
    set_local(life, options.offset);
  }
  return {};
}

void detach(Life& life) {
  if (life.parent == nullptr) return;
  const Transform was = world_transform(life);
  set_parent(life, nullptr, 0);
  set_local(life, was);
}

}  // namespace tidepool::detail
