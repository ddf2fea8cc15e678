#include "tools/ctl/generate/game_schema.hpp"

#include <nlohmann/json.hpp>

#include "tidepool/request.hpp"

namespace tidepool::ctl {
namespace {

using nlohmann::json;

FieldType type_named(const std::string& name) {
  for (int number = 0; number <= static_cast<int>(FieldType::player); ++number) {
    if (to_string(static_cast<FieldType>(number)) == name) return static_cast<FieldType>(number);
  }
  throw std::invalid_argument("it has a field of the unknown type " + name);
}

std::vector<GameSchema::Field> read_fields(const json& all) {
  std::vector<GameSchema::Field> fields;
  for (const json& given : all) {
    if (given.value("server_only", false) || given.at("name") == detail::kRequestId) continue;
    GameSchema::Field& field = fields.emplace_back();
    field.name = given.at("name");
    field.type = type_named(given.at("type"));
    field.wide = field.type == FieldType::integer && (given.at("min") < INT32_MIN || given.at("max") > INT32_MAX);
    field.owner_only = given.at("owner_only");
    if (field.type != FieldType::enumeration) continue;
    field.values = given.at("values");
    const std::string initial = given.at("initial");
    field.initial = static_cast<std::size_t>(std::ranges::find(field.values, initial) - field.values.begin());
  }
  return fields;
}

GameSchema::Record read_record(const json& given, const char* key = "fields") {
  return {given.at("name"), read_fields(given.at(key))};
}

GameSchema::Holder read_holder(const std::string& name, const json& given) {
  GameSchema::Holder holder{{name, read_fields(given.at("fields"))}};
  for (const json& list : given.at("lists")) holder.lists.push_back(read_record(list));
  return holder;
}

void read_events(const json& events, GameSchema& game) {
  for (const json& event : events) {
    const bool from_client = event.at("from") == "client";
    const json& fields = event.at("fields");
    if (fields.empty() || fields.at(0).at("name") != detail::kRequestId) {
      (from_client ? game.client_events : game.server_events).push_back(read_record(event));
      continue;
    }
    const std::string reply = event.at("name").get<std::string>() + ".reply";
    for (const json& other : events) {
      if (from_client && other.at("name") == reply)
        game.requests.push_back({read_record(event), read_record(other), event.at("rate")});
    }
  }
}

}  // namespace

Result<GameSchema> read_game_schema(const std::string& report) try {
  const json root = json::parse(report);
  GameSchema game{.name = root.at("name"),
                  .world = read_holder("$world", root.at("world")),
                  .player = read_holder("$players", root.at("player")),
                  .tags = root.at("tags")};
  for (const json& pool : root.at("pools")) game.pools.push_back(read_holder(pool.at("name"), pool));
  for (const json& input : root.at("inputs")) game.inputs.push_back(read_record(input, "members"));
  for (const json& part : root.at("parts")) game.parts.push_back(part.at("name"));
  read_events(root.at("events"), game);
  return game;
} catch (const std::exception& error) {
  return Error{ErrorCode::bad_message, std::string("the server's schema cannot be read: ") + error.what()};
}

}  // namespace tidepool::ctl
