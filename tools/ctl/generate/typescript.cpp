// Generates the type that `@tidepool/client` takes as its parameter. It is types alone, so it adds no code to a page.
#include "tools/ctl/generate/game_schema.hpp"
#include "tools/ctl/generate/names.hpp"

namespace tidepool::ctl {
namespace {

std::string typescript_union(const std::vector<std::string>& names) {
  std::string out;
  for (const std::string& name : names) out += (out.empty() ? "" : " | ") + string_literal(name);
  return out.empty() ? "never" : out;
}

std::string typescript_type(const GameSchema::Field& field) {
  constexpr std::array kByType{
      "boolean", "number",     "bigint", "number", "number", "{ x: number; y: number; z: number }", "", "string[]",
      "string",  "Uint8Array", "number", "bigint", "bigint"};
  return field.values.empty() ? kByType.at(static_cast<std::size_t>(field.type)) : typescript_union(field.values);
}

/// An object type with a key for each name. `type_of` takes an element and the indent of its key.
template <class T, class TypeOf>
std::string typescript_object(const std::vector<T>& all, const std::string& indent, TypeOf type_of) {
  std::string out;
  for (const T& one : all) {
    if constexpr (std::same_as<T, GameSchema::Request>) {
      out += indent + "  " + string_literal(one.ask.name);
    } else {
      out += indent + "  " + string_literal(one.name);
    }
    out += ": " + type_of(one, indent + "  ") + ";\n";
  }
  return out.empty() ? "Record<never, never>" : "{\n" + out + indent + "}";
}

std::string typescript_record(const GameSchema::Record& record, const std::string& indent) {
  return typescript_object(record.fields, indent,
                           [](const auto& field, const std::string& /*indent*/) { return typescript_type(field); });
}

std::string typescript_holder(const GameSchema::Holder& holder, const std::string& indent) {
  const std::string inner = indent + "  ";
  return "{\n" + inner + "fields: " + typescript_record(holder, inner) + ";\n" + inner +
         "lists: " + typescript_object(holder.lists, inner, typescript_record) + ";\n" + indent + "}";
}

std::string typescript_request(const GameSchema::Request& request, const std::string& indent) {
  const std::string inner = indent + "  ";
  return "{\n" + inner + "ask: " + typescript_record(request.ask, inner) + ";\n" + inner +
         "reply: " + typescript_record(request.reply, inner) + ";\n" + indent + "}";
}

}  // namespace

std::string generate_typescript(const GameSchema& game) {
  std::string out = "// " + std::string(kGeneratedMark) + "\n\nexport interface " +
                    Identifiers("Record Uint8Array").claim(pascal_case(game.name)) + " {\n";
  const auto add = [&](const std::string& key, const std::string& type) { out += "  " + key + ": " + type + ";\n"; };
  add("pools", typescript_object(game.pools, "  ", typescript_holder));
  add("world", typescript_holder(game.world, "  "));
  add("player", typescript_holder(game.player, "  "));
  add("inputs", typescript_object(game.inputs, "  ", typescript_record));
  add("serverEvents", typescript_object(game.server_events, "  ", typescript_record));
  add("clientEvents", typescript_object(game.client_events, "  ", typescript_record));
  add("requests", typescript_object(game.requests, "  ", typescript_request));
  add("parts", typescript_union(game.parts));
  add("tags", typescript_union(game.tags));
  return out + "}\n";
}

}  // namespace tidepool::ctl
