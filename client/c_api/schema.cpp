// The C calls that build a client's schema.
#include "client/c_api/objects.hpp"
#include "common/base/text.hpp"

using namespace tidepool;
using namespace tidepool::c_api;

Schema SchemaObject::finished() const {
  Schema whole = schema;
  if (movement) whole.movement(input, predicted, movement);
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
    self.input = needed_text(input, "input");
    self.movement = step_function(function, user);
  });
}

tp_result tp_schema_step(tp_schema schema, const char* name, tp_step_function function, void* user) {
  return with<SchemaObject>(schema, [&](SchemaObject& self) {
    self.schema.step(needed_text(name, "name"), step_function(function, user), Schema::Where());
  });
}
