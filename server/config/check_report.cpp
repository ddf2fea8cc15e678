#include "server/config/check_report.hpp"

#include <algorithm>

#include "server/config/report_json.hpp"

namespace tidepool::detail {
namespace {

Json describe(const std::vector<FieldDesc>& fields, const Manifest& manifest) {
  Json all = Json::array();
  for (const FieldDesc& field : fields) {
    Json out = {{"name", field.name}, {"type", to_string(field.type)}};
    const bool floating = field.type == FieldType::real || field.type == FieldType::vector;
    if (floating || field.type == FieldType::integer) {
      out["min"] = brief(field.min);
      out["max"] = brief(field.max);
    }
    if (floating || field.type == FieldType::angle) out["precision"] = brief(field.precision);
    if (field.type == FieldType::string || field.type == FieldType::bytes) out["max_length"] = field.max_length;
    if (field.type == FieldType::enumeration) out["values"] = field.values;
    out["initial"] = json_of(field, initial_value(manifest, field), manifest);
    out["owner_only"] = field.owner_only;
    if (field.server_only) out["server_only"] = true;
    if (field.saturate) out["saturate"] = true;
    all.push_back(std::move(out));
  }
  return all;
}

Json describe(const std::vector<SocketDesc>& sockets) {
  Json all = Json::array();
  for (const auto& [name, offset] : sockets) {
    const auto [x, y, z, w] = offset.rotation;
    all.push_back({{"name", name},
                   {"position", brief(offset.position)},
                   {"quaternion", Json::array({brief(x), brief(y), brief(z), brief(w)})},
                   {"scale", brief(offset.scale)}});
  }
  return all;
}

Json describe(const std::vector<ListDesc>& lists, const Manifest& manifest) {
  Json all = Json::array();
  for (const ListDesc& list : lists) {
    all.push_back({{"name", list.name},
                   {"max", list.max},
                   {"owner_only", list.owner_only},
                   {"fields", describe(list.members, manifest)}});
  }
  return all;
}

Json describe(const std::vector<EventDesc>& events, const Manifest& manifest) {
  Json all = Json::array();
  for (const EventDesc& event : events) {
    all.push_back({{"name", event.name}, {"from", to_string(event.sender)}, {"reliable", event.reliable}});
    if (event.sender == Sender::client) all.back()["rate"] = brief(event.rate);
    all.back()["fields"] = describe(event.members, manifest);
  }
  return all;
}

Json describe(const std::vector<PartClass>& parts) {
  Json all = Json::array();
  for (const PartClass& part : parts) {
    all.push_back({{"name", part.name},
                   {"asset", part.asset},
                   {"size", part.size},
                   {"tags", part.tags},
                   {"sockets", describe(part.sockets)}});
  }
  return all;
}

Json describe(const BodyRules& body) {
  Json rules = Json::array();
  for (const auto& [tags, style] : body.rules) rules.push_back({{"tags", tags}, {"style", style}});
  return {{"prefix", body.prefix}, {"rules", std::move(rules)}, {"default", body.default_style}};
}

Json describe(const PoolDesc& pool, const Manifest& manifest) {
  return {{"name", pool.name},
          {"kind", to_string(pool.kind)},
          {"asset", pool.asset},
          {"size", pool.size},
          {"lifespan", brief(std::max(pool.lifespan, 0.0))},
          {"max", pool.max_slots()},
          {"overflow_linger", brief(std::max(pool.overflow_linger, 0.0))},
          {"when_full", to_string(pool.when_full)},
          {"visibility", to_string(pool.visibility)},
          {"priority", to_string(pool.priority)},
          {"effect_system", to_string(pool.effect_system)},
          {"fields", describe(pool.fields, manifest)},
          {"sockets", describe(pool.sockets)},
          {"lists", describe(pool.lists, manifest)},
          {"parts", pool.parts}};
}

Json describe(const std::vector<InputDesc>& inputs, const Manifest& manifest) {
  Json all = Json::array();
  for (const InputDesc& input : inputs)
    all.push_back({{"name", input.name}, {"members", describe(input.members, manifest)}});
  return all;
}

/// A bytes field that a program declared may start with anything.
std::string report_text(const Json& report) {
  return report.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace

std::string schema_report(const Manifest& manifest) {
  const auto holder = [&](const std::vector<FieldDesc>& fields, const std::vector<ListDesc>& lists) {
    return Json{{"fields", describe(fields, manifest)}, {"lists", describe(lists, manifest)}};
  };
  Json pools = Json::array();
  for (const PoolDesc& pool : manifest.pools) pools.push_back(describe(pool, manifest));
  return report_text({{"name", manifest.game},
                      {"pools", std::move(pools)},
                      {"world", holder(manifest.world_fields, manifest.world_lists)},
                      {"player", holder(manifest.player_fields, manifest.player_lists)},
                      {"inputs", describe(manifest.inputs, manifest)},
                      {"events", describe(manifest.events, manifest)},
                      {"parts", describe(manifest.part_classes)},
                      {"tags", manifest.tags}});
}

std::string check_report(const GameConfig& game) {
  const Manifest& manifest = game.manifest;
  const ServerSettings& settings = game.settings;
  Json report = {{"pools", Json::array()}};
  for (const PoolDesc& pool : manifest.pools) report["pools"].push_back(describe(pool, manifest));
  report["game"] = {
      {"name", manifest.game}, {"build", manifest.build}, {"rules", game.rules}, {"tick_rate", manifest.tick_rate}};
  report["world"] = {{"bounds", {{"min", brief(manifest.bounds.min)}, {"max", brief(manifest.bounds.max)}}},
                     {"position_precision", brief(manifest.position_precision)},
                     {"rotation_precision", brief(manifest.rotation_precision)},
                     {"view_radius", brief(manifest.view_radius)},
                     {"cell_size", brief(settings.cell_size > 0 ? settings.cell_size : manifest.view_radius / 2)},
                     {"teleport_distance", brief(settings.teleport_distance)},
                     {"fields", describe(manifest.world_fields, manifest)},
                     {"lists", describe(manifest.world_lists, manifest)}};
  report["server"] = {{"max_players", settings.max_players},
                      {"budget_bytes_per_second", settings.budget_bytes_per_second},
                      {"congestion_control", settings.congestion_control},
                      {"far_distance", brief(settings.far_distance)},
                      {"far_interval", brief(settings.far_interval)},
                      {"history", brief(settings.history)},
                      {"timeout", brief(settings.timeout)},
                      {"resume_grace", brief(settings.resume_grace.value_or(settings.timeout))},
                      {"max_rewind", brief(settings.max_rewind)},
                      {"checksum_spacing", settings.checksum_spacing},
                      {"max_pending_per_address", settings.max_pending_per_address},
                      {"bot_slots", settings.bot_slots},
                      {"admit_timeout", brief(settings.admit_timeout)},
                      {"stop_timeout", brief(settings.stop_timeout)},
                      {"seed", settings.seed ? Json(*settings.seed) : Json()}};
  report["player"]["fields"] = describe(manifest.player_fields, manifest);
  report["player"]["lists"] = describe(manifest.player_lists, manifest);
  report["inputs"] = describe(manifest.inputs, manifest);
  report["events"] = describe(manifest.events, manifest);
  report["parts"] = describe(manifest.part_classes);
  report["body"] = describe(manifest.body);
  report["tags"] = manifest.tags;
  describe_levels(game, report);
  describe_modules(game, report);
  report["warnings"] = game.warnings;
  return report_text(report);
}

}  // namespace tidepool::detail
