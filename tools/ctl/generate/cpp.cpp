// Generates a header with a `Schema` and its handles, as a C++ program would write by hand.
#include <fmt/core.h>

#include "common/base/text.hpp"
#include "tools/ctl/generate/game_schema.hpp"
#include "tools/ctl/generate/names.hpp"

namespace tidepool::ctl {
namespace {

/// The keywords, the macros that compilers and common headers define in lower case, and what the header itself names.
constexpr const char* kCppReserved =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int "
    "long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template this "
    "thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t "
    "while xor xor_eq errno stdin stdout stderr linux unix near far small interface std tidepool tp";

class CppWriter {
 public:
  std::string run(const GameSchema& game) {
    for (const GameSchema::Holder& pool : game.pools) add_holder(pool, pool.name, "");
    add_holder(game.world, "world", "world_");
    add_holder(game.player, "player", "player_");
    for (const auto& input : game.inputs) add_record(input, "Input", "Input", "input");
    for (const auto& event : game.server_events) add_record(event, "Event", "ServerEvent", "server_event");
    for (const auto& event : game.client_events) add_record(event, "Event", "ClientEvent", "client_event");
    for (const auto& request : game.requests) add_request(request);
    const std::string space = Identifiers(kCppReserved).claim(snake_case(game.name));
    return "// " + std::string(kGeneratedMark) + "\n#pragma once\n\n#include \"tidepool/schema.hpp\"\n\nnamespace " +
           space + " {\n\n" + types_ + "struct Game {\n  tidepool::Schema schema;\n" + handles_ +
           "};\n\n}  // namespace " + space + "\n";
  }

 private:
  /// A field's C++ type, and the arguments that declare it.
  struct Typed {
    std::string type, arguments;
  };

  /// An enum is declared in full, so that a server whose values are in another order refuses the client.
  Typed typed(const std::string& owner, const GameSchema::Field& field) {
    constexpr std::array kByType{"bool",
                                 "std::int32_t",
                                 "std::uint64_t",
                                 "float",
                                 "tidepool::Angle",
                                 "tidepool::Vec3",
                                 "",
                                 "tidepool::TagSet",
                                 "std::string",
                                 "tidepool::Bytes",
                                 "tidepool::Timestamp",
                                 "tidepool::ActorId",
                                 "tidepool::PlayerId"};
    const std::string name = string_literal(field.name);
    if (field.values.empty())
      return {field.wide ? "std::int64_t" : kByType.at(static_cast<std::size_t>(field.type)), name};
    const std::string type = type_names_.claim(pascal_case(owner + " " + field.name));
    Identifiers scope(kCppReserved);
    std::string enumerators, values;
    for (const std::string& value : field.values) {
      enumerators += (values.empty() ? "" : ", ") + scope.claim(snake_case(value));
      values += (values.empty() ? "" : ", ") + string_literal(value);
    }
    types_ += "enum class " + type + " : std::uint8_t { " + enumerators + " };\n\n";
    std::string options = ".values = {" + values + "}";
    if (field.initial != 0) options += ", .initial = " + type + "{" + std::to_string(field.initial) + "}";
    return {type, name + ", {" + options + (field.owner_only ? ", .owner_only = true}" : "}")};
  }

  /// Returns the struct's type, and its members as an argument.
  Typed add_struct(const std::string& name, const GameSchema::Record& record) {
    const std::string type = type_names_.claim(pascal_case(name));
    Identifiers scope(kCppReserved);
    std::string body, members;
    for (const GameSchema::Field& field : record.fields) {
      const Typed member = typed(name, field);
      const std::string member_name = scope.claim(snake_case(field.name));
      body += "  " + member.type + " " + member_name + "{};\n";
      members += fmt::format("\n      {{&{}::{}, {}}},", type, member_name, member.arguments);
    }
    types_ += "struct " + type + " {\n" + body + "};\n\n";
    return {type, "{" + members + "}"};
  }

  std::string add_handle(const std::string& type, const std::string& name, const std::string& call) {
    std::string handle = handle_names_.claim(snake_case(name));
    handles_ += "  tidepool::" + type + " " + handle + " = schema." + call + ";\n";
    return handle;
  }

  /// `scope` starts the names of the schema's calls: empty, `world_` or `player_`.
  void add_holder(const GameSchema::Holder& holder, const std::string& name, const std::string& scope) {
    handles_ += "\n";
    const std::string pool =
        scope.empty() ? add_handle("PoolId", name, "pool(" + string_literal(name) + ")") + ", " : "";
    const std::string kind = scope.empty() ? "" : pascal_case(scope);
    for (const GameSchema::Field& field : holder.fields) {
      const auto [type, arguments] = typed(name, field);
      add_handle(fmt::format("{}Field<{}>", kind, type), name + " " + field.name,
                 fmt::format("{}field<{}>({}{})", scope, type, pool, arguments));
    }
    for (const GameSchema::Record& list : holder.lists) {
      const auto [type, members] = add_struct(name + " " + list.name + " item", list);
      add_handle(fmt::format("{}List<{}>", kind, type), name + " " + list.name,
                 fmt::format("{}list<{}>({}{}, {})", scope, type, pool, string_literal(list.name), members));
    }
  }

  void add_record(const GameSchema::Record& record, const std::string& noun, const std::string& handle,
                  const std::string& call) {
    const auto [type, members] = add_struct(record.name + " " + noun, record);
    add_handle(handle + "<" + type + ">", record.name,
               call + "<" + type + ">(" + string_literal(record.name) + ", " + members + ")");
  }

  void add_request(const GameSchema::Request& request) {
    const std::string& name = request.ask.name;
    const Typed ask = add_struct(name + " request", request.ask), reply = add_struct(name + " reply", request.reply);
    const std::string types = "<" + ask.type + ", " + reply.type + ">";
    add_handle("Request" + types, name,
               "request" + types + "(" + string_literal(name) + ", " + ask.arguments + ", " + reply.arguments +
                   ", {.rate = " + detail::number(request.rate) + "})");
  }

  Identifiers type_names_{"Game"}, handle_names_{std::string(kCppReserved) + " schema"};
  std::string types_, handles_;
};

}  // namespace

std::string generate_cpp(const GameSchema& game) { return CppWriter().run(game); }

}  // namespace tidepool::ctl
