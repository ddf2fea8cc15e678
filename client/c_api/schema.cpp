// What a C client declares, and its movement function.
#include "client/c_api/objects.hpp"
#include "common/base/text.hpp"

using namespace tidepool;
using namespace tidepool::c_api;

namespace {

enum class AnyEnum : std::int64_t {};

/// Calls `work` with a value of the C++ type that stands for the field type.
template <class Work>
void with_type(FieldType type, Work work) {
  const auto offer = [&]<class... T>(T... samples) { ((detail::kTypeOf<T> == type ? work(samples) : void()), ...); };
  offer(false, std::int64_t{}, std::uint64_t{}, 0.0F, Angle{}, Vec3{}, AnyEnum{}, TagSet{}, std::string{}, Bytes{},
        Timestamp{}, ActorId{}, PlayerId{});
}

/// A step whose function is running. The C struct is the truth between calls, and the SDK's within one.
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
                                     shown.grounded != 0};
  }
  [[nodiscard]] const FieldDesc& field(const char* name) const {
    const std::vector<FieldDesc>& fields = pawn.pool().fields;
    const auto found = std::ranges::find(fields, needed_text(name, "field"), &FieldDesc::name);
    if (found == fields.end()) reject("the pawn has no field " + detail::quote(name));
    return *found;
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

Schema SchemaObject::finished() const {
  Schema whole = schema;
  if (step == nullptr) return whole;
  whole.movement(input, predicted, [function = step, own = user](PawnStep& pawn, const Message& members) {
    RunningStep running{pawn, members};
    running.show();
    const auto end = [](RunningStep* /*step*/) { running_step = nullptr; };
    const std::unique_ptr<RunningStep, decltype(end)> scope(running_step = &running, end);
    call_back(function, own, &running.shown);
    running.take();
  });
  return whole;
}

tp_result tp_schema_create(tp_schema* schema) {
  return guarded([&] {
    tp_schema& out = needed(schema, "schema");
    out = Registry<SchemaObject>::all().add(std::make_unique<SchemaObject>());
  });
}

tp_result tp_schema_destroy(tp_schema schema) { return destroy<SchemaObject>(schema); }

tp_result tp_schema_pool(tp_schema schema, const char* pool, tp_bool predicted) {
  return with<SchemaObject>(schema, [&](SchemaObject& self) {
    const PoolId id = self.schema.pool(needed_text(pool, "pool"), Schema::Where());
    if (predicted != 0) self.predicted.activates.push_back(id);
  });
}

tp_result tp_schema_field(tp_schema schema, const char* holder, const char* field, int32_t type, tp_bool predicted) {
  return with<SchemaObject>(schema, [&](SchemaObject& self) {
    if (type < TP_TYPE_BOOL || type > TP_TYPE_PLAYER)
      reject("type is " + std::to_string(type) + ", expected a TP_TYPE_");
    const std::string name = needed_text(field, "field");
    const PoolId pool(needed_text(holder, "holder"));
    if (pool != detail::kWorldPool && pool != detail::kPlayerPool) self.schema.pool(holder, Schema::Where());
    with_type(static_cast<FieldType>(type), [&]<class T>(const T& /*sample*/) {
      const Field<T> handle = self.schema.field<T>(pool, name, Schema::Where());
      if (predicted != 0) self.predicted.fields.emplace_back(handle);
    });
  });
}

tp_result tp_schema_movement(tp_schema schema, const char* input, tp_step_function function, void* user) {
  return with<SchemaObject>(schema, [&](SchemaObject& self) {
    if (function == nullptr) reject("function is null");
    self.input = needed_text(input, "input");
    self.step = function;
    self.user = user;
  });
}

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
