#include "tools/bots/event_json.hpp"

#include <nlohmann/json.hpp>

namespace tidepool::apps {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace);
}

void append_json_line(const Event& event, std::size_t client, std::string& out) {
  const bool activate = event.kind == EventKind::activate;
  if (!activate && event.kind != EventKind::remove) return;
  const auto add = [&](const char* key, const std::string& value) { out.append(", \"").append(key) += "\": " + value; };
  out += activate ? R"({"event": "activate")" : R"({"event": "remove")";
  add("tick", std::to_string(event.tick));
  add("pool", json_string(event.actor.pool_name()));
  add("index", std::to_string(event.actor.id().index()));
  add("generation", std::to_string(event.actor.id().generation()));
  if (activate) {
    add("spawned", event.actor.spawned() ? "true" : "false");
  } else {
    add("cause", json_string(to_string(event.cause)));
    const int game_cause = static_cast<int>(event.cause) - static_cast<int>(Cause::first_of_game);
    if (game_cause >= 0) add("game_cause", std::to_string(game_cause));
  }
  add("client", std::to_string(client));
  out += "}\n";
}

}  // namespace tidepool::apps
