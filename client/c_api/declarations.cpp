// The C calls that present the manifest as one flat list of declarations.
#include "client/c_api/objects.hpp"

using namespace tidepool;
using namespace tidepool::c_api;

namespace {

class Declarer {
 public:
  explicit Declarer(ClientObject& client) : all_(client.declarations), texts_(client.texts), game_(client.manifest()) {}

  void add_game() {
    add_contents(add(TP_DECLARES_POOL, kNoParent, "$world"), game_.world_fields, game_.world_lists);
    add_contents(add(TP_DECLARES_POOL, kNoParent, "$players"), game_.player_fields, game_.player_lists);
    for (const PoolDesc& pool : game_.pools) add_pool(pool);
    for (const InputDesc& input : game_.inputs)
      add_fields(add(TP_DECLARES_INPUT, kNoParent, input.name), input.members);
    for (const EventDesc& event : game_.events) {
      const int what = event.sender == Sender::server ? TP_DECLARES_SERVER_EVENT : TP_DECLARES_CLIENT_EVENT;
      const std::int32_t index = add(what, kNoParent, event.name);
      all_.back().reliable = to_c(event.reliable);
      all_.back().number = event.rate;
      add_fields(index, event.members);
    }
    for (const std::string& tag : game_.tags) add(TP_DECLARES_TAG, kNoParent, tag);
    for (const PartClass& part : game_.part_classes) {
      const std::int32_t index = add(TP_DECLARES_PART_CLASS, kNoParent, part.name, part.asset);
      all_.back().type = TP_KIND_PART;
      all_.back().warm = part.size;
      add_sockets(index, part.sockets);
      for (const std::string& tag : part.tags) add(TP_DECLARES_TAG, index, tag);
    }
    for (const StepDesc& step : game_.steps) {
      const std::int32_t index = add(TP_DECLARES_STEP, kNoParent, step.name);
      all_.back().text = texts_.keep(step.input);
      add_settings(index, step.settings);
    }
    for (const auto& [name, settings] : game_.sections)
      add_settings(add(TP_DECLARES_SECTION, kNoParent, name), settings);
  }

 private:
  static constexpr std::int32_t kNoParent = -1;

  std::int32_t add(int what, std::int32_t parent, std::string_view name, std::string_view asset = {}) {
    tp_declaration& added = all_.emplace_back();
    added.declares = what;
    added.parent = parent;
    added.name = texts_.keep(name);
    added.asset = texts_.keep(asset);
    added.text = "";
    return static_cast<std::int32_t>(all_.size() - 1);
  }

  void add_fields(std::int32_t parent, const std::vector<FieldDesc>& fields) {
    for (const FieldDesc& field : fields) {
      const std::int32_t index = add(TP_DECLARES_FIELD, parent, field.name);
      tp_declaration& added = all_.back();
      added.type = static_cast<std::int32_t>(field.type);
      added.min = field.min;
      added.max = field.max_length > 0 ? field.max_length : field.max;
      added.precision = field.precision;
      added.owner_only = to_c(field.owner_only);
      added.saturate = to_c(field.saturate);
      added.server_only = to_c(field.server_only);
      added.initial = to_c(initial_value(game_, field), texts_);
      if (field.type != FieldType::enumeration) continue;
      for (const std::string& name : field.values) add(TP_DECLARES_ENUM_VALUE, index, name);
    }
  }

  void add_sockets(std::int32_t parent, const std::vector<SocketDesc>& sockets) {
    for (const SocketDesc& socket : sockets) {
      add(TP_DECLARES_SOCKET, parent, socket.name);
      all_.back().offset = to_c(socket.offset);
    }
  }

  void add_settings(std::int32_t parent, const StepDesc::Settings& settings) {
    for (const auto& [name, value] : settings) {
      add(TP_DECLARES_SETTING, parent, name);
      const auto* text = std::get_if<std::string>(&value);
      all_.back().type = text != nullptr ? TP_TYPE_STRING : TP_TYPE_FLOAT;
      all_.back().text = text != nullptr ? texts_.keep(*text) : "";
      all_.back().number = text != nullptr ? 0 : std::get<double>(value);
    }
  }

  void add_contents(std::int32_t holder, const std::vector<FieldDesc>& fields, const std::vector<ListDesc>& lists) {
    add_fields(holder, fields);
    for (const ListDesc& list : lists) {
      const std::int32_t index = add(TP_DECLARES_LIST, holder, list.name);
      all_.back().max = list.max;
      all_.back().owner_only = to_c(list.owner_only);
      add_fields(index, list.members);
    }
  }

  void add_pool(const PoolDesc& pool) {
    const std::int32_t index = add(TP_DECLARES_POOL, kNoParent, pool.name, pool.asset);
    tp_declaration& added = all_.back();
    added.type = static_cast<std::int32_t>(pool.kind);
    added.warm = pool.size;
    added.max = pool.max_slots();
    added.lifespan = pool.lifespan;
    added.radius = pool.shape.radius;
    added.height = pool.shape.height;
    added.text = texts_.keep(layer_name(pool));
    add_contents(index, pool.fields, pool.lists);
    if (pool.parts) add(TP_DECLARES_LIST, index, "$parts");
    add_sockets(index, pool.sockets);
  }

  std::vector<tp_declaration>& all_;
  TextStore& texts_;
  const Manifest& game_;
};

const std::vector<tp_declaration>& declarations_of(ClientObject& self) {
  if (self.declarations.empty() && self.client.manifest() != nullptr) Declarer(self).add_game();
  return self.declarations;
}

}  // namespace

tp_result tp_declaration_count(tp_client client, size_t* count) {
  return with<ClientObject>(client, [&](ClientObject& self) { needed(count, "count") = declarations_of(self).size(); });
}

tp_result tp_declaration_get(tp_client client, size_t index, tp_declaration* declaration) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    write_struct(declaration, at_index(std::span(declarations_of(self)), index), "declaration");
  });
}
