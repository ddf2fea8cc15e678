#include "client/bindings/godot/extension/callbacks.hpp"

#include <bit>
#include <unordered_set>

#include "client/bindings/godot/extension/convert.hpp"

namespace tidepool::godot {
namespace {

thread_local tp_step* step_under_way = nullptr;
/// The nodes that are children of a socket's node, and so are placed relative to it. Only the main thread has nodes.
std::unordered_set<std::uint64_t> nodes_on_sockets;

Variant call_host(void* user, const char* method, auto... arguments) {
  return Variant::of_object(std::bit_cast<std::uint64_t>(user)).call(StringName(method), to_variant(arguments)...);
}

/// It is called for each moving node in each frame, so it does not go through a script.
void place(void* /*user*/, std::uint64_t node, const tp_transform* world, const tp_transform* relative) {
  tp_transform at = nodes_on_sockets.contains(node) ? *relative : *world;
  tp_to_engine(TP_SPACE_GODOT, &at);
  const auto [x, y, z, w] = at.rotation;
  const auto [sx, sy, sz] = at.scale;
  // A Transform3D is the rows of its basis, and then its origin.
  const std::array<tp_vec3, 4> transform{{
      {(1 - 2 * (y * y + z * z)) * sx, 2 * (x * y - z * w) * sy, 2 * (x * z + y * w) * sz},
      {2 * (x * y + z * w) * sx, (1 - 2 * (x * x + z * z)) * sy, 2 * (y * z - x * w) * sz},
      {2 * (x * z - y * w) * sx, 2 * (y * z + x * w) * sy, (1 - 2 * (x * x + y * y)) * sz},
      at.position,
  }};
  Variant::of_object(node).call(StringName("set_transform"),
                                Variant::of(GDEXTENSION_VARIANT_TYPE_TRANSFORM3D, &transform));
}

void attach(void* user, std::uint64_t node, std::uint64_t parent, const char* socket) {
  nodes_on_sockets.erase(node);
  if (call_host(user, "_attach", node, parent, socket).as<bool>(GDEXTENSION_VARIANT_TYPE_BOOL))
    nodes_on_sockets.insert(node);
}

}  // namespace

tp_result create_pools(std::uint64_t host, tp_pools* pools) {
  using Id = std::uint64_t;
  auto engine = sized<tp_engine>();
  engine.user = std::bit_cast<void*>(host);
  engine.create = [](void* user, const char* name, std::int32_t kind) {
    return call_host(user, "_create", name, kind).as<Id>(GDEXTENSION_VARIANT_TYPE_INT);
  };
  engine.show = [](void* user, Id node) { call_host(user, "_show", node); };
  engine.hide = [](void* user, Id node) {
    nodes_on_sockets.erase(node);
    call_host(user, "_hide", node);
  };
  engine.destroy = [](void* user, Id node) { call_host(user, "_destroy", node); };
  engine.place = place;
  engine.attach = attach;
  engine.detach = [](void* user, Id node) { attach(user, node, 0, ""); };
  engine.set_collision = [](void* user, Id node, tp_bool collides) {
    call_host(user, "_set_collision", node, collides != 0);
  };
  engine.play = [](void* user, Id node, double age) { call_host(user, "_play", node, age); };
  engine.shown = [](void* user, Id node, tp_id actor, tp_id /*part*/) { call_host(user, "_bind", node, actor); };
  engine.adopted = [](void* user, Id node, tp_id actor) { call_host(user, "_bind", node, actor); };
  engine.parts_changed = [](void* user, tp_id pawn) { call_host(user, "_change_parts", pawn); };
  return tp_pools_create(&engine, pools);
}

tp_result add_step(tp_schema schema, const char* name, std::uint64_t host) {
  const auto run = [](void* user, tp_step* step) {
    step_under_way = step;
    call_host(user, "_run");
    step_under_way = nullptr;
  };
  return tp_schema_step(schema, name, run, std::bit_cast<void*>(host));
}

tp_step* running_step() { return step_under_way; }

}  // namespace tidepool::godot
