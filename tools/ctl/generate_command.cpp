// The generate command: typed code for a client, from a game file or a running server.
#include <fstream>

#include "common/base/text.hpp"
#include "server/config/check_report.hpp"
#include "tools/ctl/admin_call.hpp"
#include "tools/ctl/generate/game_schema.hpp"
#include "tools/ctl/output.hpp"

namespace tidepool::ctl {
namespace {

Result<std::string> fetch_schema(const Values& values) {
  if (!values.contains("GAME")) return call_server(values, "/api/v1/schema");
  const auto game = load_game(values.at("GAME"));
  if (!game) return Error{ErrorCode::bad_file, game.error().message};
  for (const std::string& warning : game->warnings) say("warning: " + warning);
  return detail::schema_report(game->manifest);
}

/// It replaces only a file that it wrote itself, so a slip in the arguments cannot lose a source or the game file.
Result<void> write_generated(const std::string& path, const std::string& code) {
  if (std::string first; std::getline(std::ifstream(path), first) && first.find(kGeneratedMark) == std::string::npos)
    return Error{ErrorCode::bad_file, path + " is not a generated file, so it is left as it is"};
  std::ofstream file(path, std::ios::binary);
  if (file << code << std::flush) return {};
  return Error{ErrorCode::bad_file, path + ": cannot write it: " + std::generic_category().message(errno)};
}

Result<void> run_generate(const Values& values) {
  const std::map<std::string, std::string (*)(const GameSchema&)> languages{
      {"csharp", generate_csharp}, {"typescript", generate_typescript}, {"cpp", generate_cpp}};
  const auto language = languages.find(values.at("LANGUAGE"));
  if (language == languages.end()) {
    return Error{ErrorCode::invalid_argument,
                 "LANGUAGE is " + detail::quote(values.at("LANGUAGE")) + ", expected csharp, typescript or cpp"};
  }
  const auto report = fetch_schema(values);
  if (!report) return report.error();
  auto game = read_game_schema(*report);
  if (!game) return game.error();
  // In C++ a plain word, such as `time` or `signal`, may be a function of the C library.
  game->name = value_or(values, "--name", game->name + (language->first == "cpp" ? " schema" : ""));
  const std::string code = language->second(*game);
  return values.contains("--out") ? write_generated(values.at("--out"), code) : print(code);
}

}  // namespace

Command generate_command() {
  return {"generate", "Write typed pools, fields, lists, events and inputs for a client",
          with_server({{"LANGUAGE", "NAME", "csharp, typescript or cpp", true},
                       {"GAME", "FILE", "A game file; without it, the running server is asked"},
                       {"--name", "NAME", "Of the namespace, or in TypeScript the type; by default the game's"},
                       {"--out", "FILE", "Write it there, and not to standard output"}}),
          run_generate};
}

}  // namespace tidepool::ctl
