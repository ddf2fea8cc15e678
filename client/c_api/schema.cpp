// The C calls that build a client's schema.
#include "client/c_api/objects.hpp"
#include "common/base/text.hpp"

using namespace tidepool;
using namespace tidepool::c_api;

namespace {

using Expected = SchemaObject::Expected;

FieldType field_type(std::int32_t type) {
  if (type < TP_TYPE_BOOL || type > TP_TYPE_PLAYER) reject("type is " + std::to_string(type) + ", expected a TP_TYPE_");
  return static_cast<FieldType>(type);
}

bool may_hold(const Expected* parent, std::int32_t declares) {
  const bool has_members =
      declares == TP_DECLARES_INPUT || declares == TP_DECLARES_SERVER_EVENT || declares == TP_DECLARES_CLIENT_EVENT;
  if (parent == nullptr) return has_members || declares == TP_DECLARES_POOL || declares == TP_DECLARES_TAG;
  if (parent->declares == TP_DECLARES_FIELD)
    return parent->type == FieldType::enumeration && declares == TP_DECLARES_ENUM_VALUE;
  if (declares == TP_DECLARES_LIST) return parent->declares == TP_DECLARES_POOL;
  return declares == TP_DECLARES_FIELD && parent->declares != TP_DECLARES_TAG &&
         parent->declares != TP_DECLARES_ENUM_VALUE;
}

detail::Declarations with_expected(detail::Declarations all, std::span<const Expected> expected) {
  // Children come after their parents, so going backwards finds each one whole.
  std::vector<std::vector<detail::FieldDecl>> members(expected.size());
  std::vector<std::vector<std::string>> values(expected.size());
  for (std::size_t i = expected.size(); i-- > 0;) {
    const auto& [declares, parent_index, name, type] = expected[i];
    const auto parent = static_cast<std::size_t>(parent_index);
    if (declares == TP_DECLARES_ENUM_VALUE) values[parent].insert(values[parent].begin(), name);
    if (declares == TP_DECLARES_FIELD) members[parent].push_back({{.name = name, .type = type, .values = values[i]}});
    if (declares == TP_DECLARES_LIST) all.lists.push_back({PoolId(expected[parent].name), name, members[i]});
    if (declares == TP_DECLARES_INPUT) all.inputs.push_back({name, members[i]});
    if (declares == TP_DECLARES_SERVER_EVENT) all.events.push_back({Sender::server, name, members[i]});
    if (declares == TP_DECLARES_CLIENT_EVENT) all.events.push_back({Sender::client, name, members[i]});
    if (declares == TP_DECLARES_TAG) all.tags.push_back(name);
    if (declares != TP_DECLARES_POOL) continue;
    if (name != "$world" && name != "$players") all.pools.emplace_back().desc.name = name;
    for (const detail::FieldDecl& field : members[i]) all.fields.push_back({PoolId(name), field});
  }
  return all;
}

}  // namespace

Schema SchemaObject::finished() const {
  Schema whole(with_expected(schema.declarations(), expected));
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
    const FieldType checked = field_type(type);
    const std::string name = needed_text(field, "field");
    const PoolId pool(needed_text(holder, "holder"));
    if (pool != detail::kWorldPool && pool != detail::kPlayerPool) self.schema.pool(holder, Schema::Where());
    with_type(checked, [&]<class T>(const T& /*sample*/) {
      const Field<T> handle = self.schema.field<T>(pool, name, Schema::Where());
      if (predicted != 0) self.predicted.fields.emplace_back(handle);
    });
  });
}

tp_result tp_schema_expect(tp_schema schema, int32_t declares, int32_t parent, const char* name, int32_t type) {
  return with<SchemaObject>(schema, [&](SchemaObject& self) {
    Expected added{declares, parent, needed_text(name, "name")};
    if (declares == TP_DECLARES_FIELD) added.type = field_type(type);
    if (!may_hold(parent >= 0 ? &at_index(std::span(self.expected), static_cast<std::size_t>(parent)) : nullptr,
                  declares))
      reject(detail::quote(name) + " cannot be expected with that kind and that parent");
    self.expected.push_back(std::move(added));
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
