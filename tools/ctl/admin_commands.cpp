// The commands that call a server. The server validates their values, so that each rule is in one place.
#include <nlohmann/json.hpp>

#include "server/http/url.hpp"
#include "tools/ctl/admin_call.hpp"

namespace tidepool::ctl {
namespace {

using detail::url_escaped;

/// The body of a call, from the parameters that were given.
class RequestBody {
 public:
  explicit RequestBody(const Values& values) : values_(values) { text("--run", "run"); }

  RequestBody& text(const std::string& parameter, const char* key) {
    if (values_.contains(parameter)) body_[key] = values_.at(parameter);
    return *this;
  }
  /// What is not JSON goes as text, for the server to refuse by name.
  RequestBody& json(const std::string& parameter, const char* key, bool is_list = false) {
    if (!values_.contains(parameter)) return *this;
    const std::string& given = values_.at(parameter);
    body_[key] = nlohmann::json::parse(is_list ? "[" + given + "]" : given, nullptr, false);
    return body_[key].is_discarded() ? text(parameter, key) : *this;
  }

  Result<void> post(const std::string& path) const {
    return call_and_print(values_, path, body_.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }

 private:
  const Values& values_;
  nlohmann::json body_ = nlohmann::json::object();
};

/// For a command that changes something.
std::vector<Parameter> with_run(std::vector<Parameter> own) {
  own.push_back({"--run", "ID", "As status gives it; do nothing if the server has restarted since"});
  return with_server(std::move(own));
}

Result<void> run_actors(const Values& values) {
  std::string path = "/api/v1/actors";
  for (const std::string name : {"pool", "limit", "offset"}) {
    if (values.contains("--" + name))
      path += (path.find('?') == std::string::npos ? "?" : "&") + name + "=" + url_escaped(values.at("--" + name));
  }
  return call_and_print(values, path);
}

Result<void> run_spawn(const Values& values) {
  return RequestBody(values)
      .text("POOL", "pool")
      .json("--at", "position", true)
      .json("--yaw", "yaw")
      .json("--count", "count")
      .json("--team", "team")
      .json("--lifespan", "lifespan")
      .json("--fields", "fields")
      .post("/api/v1/spawn");
}

}  // namespace

std::vector<Command> admin_commands() {
  return {
      {"health", "Exit 0 if the server is ticking", with_server({{"--ready", "", "And admits new players"}}),
       [](const Values& values) {
         return call_and_print(values, values.contains("--ready") ? "/readyz" : "/healthz");
       }},
      {"dashboard", "Print the link that signs in to your server's dashboard", {admin_address()}, print_dashboard_link},
      {"status", "Print the game, its tick times and its traffic", with_server({}),
       [](const Values& values) { return call_and_print(values, "/api/v1/status"); }},
      {"pools", "Print each pool's use", with_server({}),
       [](const Values& values) { return call_and_print(values, "/api/v1/pools"); }},
      {"advice", "Print advised pool sizes, as a table for tidepool-server --pool-sizes", with_server({}),
       [](const Values& values) { return call_and_print(values, "/api/v1/advice.csv"); }},
      {"clients", "Print each player's client and link", with_server({}),
       [](const Values& values) { return call_and_print(values, "/api/v1/clients"); }},
      {"actors", "List active actors",
       with_server({{"--pool", "NAME", "Of this pool alone"},
                    {"--limit", "N", "Default 1000, and at most 5000"},
                    {"--offset", "N", "Skip so many of the pool's"}}),
       run_actors},
      {"actor", "Print one actor's fields, lists and init states",
       with_server({{"ID", "ID", "As actors gives it", true}}),
       [](const Values& values) { return call_and_print(values, "/api/v1/actors/" + url_escaped(values.at("ID"))); }},
      {"spawn", "Activate actors",
       with_run({{"POOL", "NAME", "Their pool", true},
                 {"--at", "X,Y,Z", "Metres; by default the origin"},
                 {"--yaw", "RADIANS", "Default 0"},
                 {"--count", "N", "Default 1, and at most 1000"},
                 {"--team", "N", "From 0 to 255"},
                 {"--lifespan", "S", "Instead of the pool's"},
                 {"--fields", "JSON", R"(Such as {"health": 50})"}}),
       run_spawn},
      {"kick", "Remove a player",
       with_run({{"PLAYER", "ID", "As clients gives it", true}, {"--reason", "TEXT", "What its client is told"}}),
       [](const Values& values) {
         return RequestBody(values).text("PLAYER", "player").text("--reason", "reason").post("/api/v1/kick");
       }},
      {"reload", "Load the tables, spawners and trees again", with_run({}),
       [](const Values& values) { return RequestBody(values).post("/api/v1/reload"); }},
      {"drain", "Admit no new players, and stop the server when the last has left",
       with_run({{"--timeout", "S", "Stop after this long, whoever is left"}, {"--cancel", "", "Admit them again"}}),
       [](const Values& values) {
         return RequestBody(values).json("--timeout", "timeout").json("--cancel", "cancel").post("/api/v1/drain");
       }},
      {"matches", "List the matches of a server with --matches", with_server({}),
       [](const Values& values) { return call_and_print(values, "/api/v1/matches"); }},
      {"start-match", "Start a match there", with_run({{"NAME", "NAME", "Letters, digits, - and _", true}}),
       [](const Values& values) { return RequestBody(values).text("NAME", "name").post("/api/v1/matches/start"); }},
      {"end-match", "End a match there",
       with_run({{"NAME", "NAME", "As matches gives it", true}, {"--reason", "TEXT", "What its clients are told"}}),
       [](const Values& values) {
         return RequestBody(values).text("NAME", "name").text("--reason", "reason").post("/api/v1/matches/end");
       }},
  };
}

}  // namespace tidepool::ctl
