// Predicted steps whose functions are written in C.
#include "client/c_api/objects.hpp"
#include "common/base/callback.hpp"
#include "common/base/text.hpp"

using namespace tidepool;
using namespace tidepool::c_api;

namespace {

template <class Desc>
const Desc& named(const std::vector<Desc>& all, const char* name, const char* complaint) {
  const auto found = std::ranges::find(all, needed_text(name, "the name"), &Desc::name);
  if (found == all.end()) reject(complaint + detail::quote(name));
  return *found;
}

/// A step whose C function is running. The pawn's state is copied from the C struct before each `tp_step_` call, and
/// back to it afterwards.
struct RunningStep {
  PawnStep& pawn;
  const Message& input;
  tp_step shown{};
  TextStore texts{};

  void show() {
    shown = {to_c(pawn.position), to_c(pawn.rotation), to_c(pawn.velocity), to_c(pawn.grounded), pawn.dt(),
             pawn.speed_factor(), to_c(pawn.alive()),  to_c(pawn.idle()),   to_c(pawn.pushed())};
  }
  void take() {
    static_cast<PawnState&>(pawn) = {from_c(shown.position), from_c(shown.rotation), from_c(shown.velocity),
                                     shown.grounded != 0, pawn.momentum};
  }
  [[nodiscard]] const FieldDesc& field(const char* name) const {
    return named(pawn.pool().fields, name, "the pawn has no field ");
  }
};

thread_local RunningStep* running_step = nullptr;

template <class Work>
tp_result with_step(const tp_step* step, Work work) {
  return guarded([&] {
    if (running_step == nullptr || step != &running_step->shown) reject("that step is over", TP_BAD_HANDLE);
    running_step->take();
    work(*running_step);
    running_step->show();
  });
}

}  // namespace

void c_api::run_step(PawnStep& pawn, const Message& input, const std::function<void(tp_step*)>& function) {
  RunningStep running{pawn, input};
  running.show();
  const detail::ScopedValue scope(running_step, &running);
  function(&running.shown);
  running.take();
}

StepFunction c_api::step_function(tp_step_function function, void* user) {
  if (function == nullptr) reject("function is null");
  return [function, user](PawnStep& pawn, const Message& input) {
    run_step(pawn, input, [function, user](tp_step* step) { call_back(function, user, step); });
  };
}

float tp_exact_sin(float angle) { return exact::sin(angle); }
float tp_exact_cos(float angle) { return exact::cos(angle); }
float tp_exact_atan2(float y, float x) { return exact::atan2(y, x); }

tp_result tp_walk_defaults(tp_walk* walk) {
  const MoveSettings usual;
  return guarded([&] {
    write_struct(walk, {0, 0, 0, 0, usual.speed, usual.gravity, usual.jump_height, usual.step_height, usual.max_slope},
                 "walk");
  });
}

tp_result tp_step_input(tp_step* step, const char* member, tp_value* value) {
  return with_step(step, [&](RunningStep& self) {
    const std::string name = needed_text(member, "member");
    needed(value, "value") = found_value(self.input.value(name), name, self.texts);
  });
}

tp_result tp_step_get(tp_step* step, const char* field, tp_value* value) {
  return with_step(step, [&](RunningStep& self) {
    with_type(self.field(field).type, [&]<class T>(const T& /*sample*/) {
      const T own = self.pawn.get(Field<T>(PoolId(self.pawn.pool().name), field));
      needed(value, "value") = to_c(detail::to_value(own), self.texts);
    });
  });
}

tp_result tp_step_set(tp_step* step, const char* field, const tp_value* value) {
  return with_step(step, [&](RunningStep& self) {
    const Value given = from_c(needed(value, "value"), self.field(field));
    with_type(self.field(field).type, [&]<class T>(const T& /*sample*/) {
      if (!self.pawn.set(Field<T>(PoolId(self.pawn.pool().name), field), detail::from_value<T>(given)))
        reject("field " + detail::quote(field) + " is not predicted, or the value is out of its range");
    });
  });
}

tp_result tp_step_walk(tp_step* step, const tp_walk* walk) {
  return with_step(step, [&](RunningStep& self) {
    const auto [size, x, y, jump, speed, gravity, jump_height, step_height, max_slope] = read_struct(walk, "walk");
    for (const float setting : {speed, gravity, jump_height, step_height, max_slope}) {
      if (!std::isfinite(setting) || setting < 0) reject("each setting of a walk must be finite, and none negative");
    }
    self.pawn.walk({x, y, jump != 0}, {.speed = speed,
                                       .gravity = gravity,
                                       .jump_height = jump_height,
                                       .step_height = step_height,
                                       .max_slope = max_slope});
  });
}

tp_result tp_step_teleport(tp_step* step, const tp_vec3* to) {
  return with_step(step, [&](RunningStep& self) {
    if (!self.pawn.teleport(from_c(needed(to, "to")))) reject("that place is outside the world's bounds");
  });
}

tp_result tp_step_activate(tp_step* step, const char* pool, const tp_transform* transform, const tp_vec3* velocity) {
  return with_step(step, [&](RunningStep& self) {
    if (!self.pawn.activate(PoolId(needed_text(pool, "pool")), from_c(needed(transform, "transform")),
                            from_c(needed(velocity, "velocity"))))
      reject("pool " + detail::quote(pool) + " is not predicted, or this step has activated 32 of it");
  });
}

tp_result tp_step_tick(tp_step* step, int64_t* tick) {
  return with_step(step, [&](RunningStep& self) { needed(tick, "tick") = self.pawn.tick(); });
}

tp_result tp_step_elapsed_ticks(tp_step* step, int64_t* ticks) {
  return with_step(step, [&](RunningStep& self) { needed(ticks, "ticks") = self.pawn.elapsed_ticks(); });
}

tp_result tp_step_spend_push(tp_step* step, tp_bool* spent) {
  return with_step(step, [&](RunningStep& self) { needed(spent, "spent") = to_c(self.pawn.spend_push()); });
}

tp_result tp_step_move_by(tp_step* step, const tp_vec3* way) {
  return with_step(step, [&](RunningStep& self) { self.pawn.move_by(from_c(needed(way, "way"))); });
}

tp_result tp_step_pawn(tp_step* step, tp_id* pawn) {
  return with_step(step, [&](RunningStep& self) { needed(pawn, "pawn") = self.pawn.id().bits(); });
}

tp_result tp_step_teleported(tp_step* step, tp_bool* teleported) {
  return with_step(step, [&](RunningStep& self) { needed(teleported, "teleported") = to_c(self.pawn.teleported()); });
}

tp_result tp_step_momentum(tp_step* step, tp_vec3** momentum) {
  return with_step(
      step, [&](RunningStep& self) { needed(momentum, "momentum") = reinterpret_cast<tp_vec3*>(&self.pawn.momentum); });
}

tp_result tp_step_remainder(tp_step* step, tp_vec3** remainder) {
  return with_step(step, [&](RunningStep& self) {
    needed(remainder, "remainder") = reinterpret_cast<tp_vec3*>(&self.pawn.remainder());
  });
}

tp_result tp_step_sweep(tp_step* step, const tp_sweep* sweep, tp_sweep_hit* hit) {
  return with_step(step, [&](RunningStep& self) {
    const tp_sweep& way = needed(sweep, "sweep");
    needed(hit, "hit") = to_c(self.pawn.collision().sweep(from_c(way.from), from_c(way.to), way.radius, way.height));
  });
}

tp_result tp_step_counters(tp_step* step, uint32_t** counters) {
  return with_step(step, [&](RunningStep& self) { needed(counters, "counters") = self.pawn.counters().data(); });
}

tp_result tp_step_random(tp_step* step, float low, float high, float* value) {
  return with_step(step, [&](RunningStep& self) { needed(value, "value") = self.pawn.random().between(low, high); });
}

tp_result tp_step_socket(tp_step* step, const char* socket, tp_transform* transform) {
  return with_step(step, [&](RunningStep& self) {
    needed(transform, "transform") = to_c(self.pawn.socket(needed_text(socket, "socket")));
  });
}

tp_result tp_step_world_get(tp_step* step, const char* field, tp_value* value) {
  return with_step(step, [&](RunningStep& self) {
    with_type(named(self.pawn.manifest().world_fields, field, "the world has no field ").type,
              [&]<class T>(const T& /*sample*/) {
                needed(value, "value") =
                    to_c(detail::to_value(self.pawn.get(WorldField<T>(detail::kWorldPool, field))), self.texts);
              });
  });
}

tp_result tp_step_ray(tp_step* step, const tp_vec3* from, const tp_vec3* to, tp_ray_hit* hit) {
  return with_step(step, [&](RunningStep& self) {
    const std::optional<RayHit> met = self.pawn.ray(from_c(needed(from, "from")), from_c(needed(to, "to")));
    const auto [actor, distance, point, normal] = met.value_or(RayHit());
    write_struct(hit, {0, to_c(met.has_value()), actor.bits(), distance, to_c(point), to_c(normal)}, "hit");
  });
}

tp_result tp_step_raise(tp_step* step, const char* event, const tp_member* members, size_t count) {
  return with_step(step, [&](RunningStep& self) {
    const Manifest& manifest = self.pawn.manifest();
    const EventDesc& kind = named(manifest.events, event, "the game has no event ");
    if (!self.pawn.raise(kind, from_c(array_of(members, count, "members"), kind.name, kind.members, manifest)))
      reject("event " + detail::quote(event) + " is not the server's, has a member out of range, or is one too many");
  });
}
