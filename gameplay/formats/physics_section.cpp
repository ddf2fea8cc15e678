// The `physics` key of a pool. Its values are checked later, in `resolve`, since a program can set them too.
#include "gameplay/formats/sections.hpp"

namespace tidepool::detail {
namespace {

constexpr std::array<std::pair<const char*, float PhysicsConfig::*>, 4> kPhysicsKeys{{
    {"gravity", &PhysicsConfig::gravity},
    {"bounce", &PhysicsConfig::bounce},
    {"friction", &PhysicsConfig::friction},
    {"radius", &PhysicsConfig::radius},
}};

void read_physics_keys(const Setting& table, PhysicsConfig& config) {
  WordList keys;
  for (const auto& [key, member] : kPhysicsKeys) keys.emplace_back(key);
  table.allow(keys);
  for (const auto& [key, member] : kPhysicsKeys) {
    if (const Setting* given = table.find(key)) config.*member = given->single();
  }
}

}  // namespace

void read_physics(const Setting& document, GameConfig& game) {
  for (const Setting& pool : pool_entries(document)) {
    const Setting* given = pool.find("physics");
    if (given == nullptr) continue;
    const bool is_table = given->is(Setting::Shape::table);
    if (!is_table && !std::holds_alternative<bool>(given->value)) given->refuse_value("a table, true or false");
    if (!is_table && !given->flag()) continue;
    game.physics.push_back({.pool = pool.key, .origin = {given->key_place.text()}});
    if (is_table) read_physics_keys(*given, game.physics.back());
  }
}

void describe_physics(const GameConfig& game, Json& report) {
  for (const PhysicsConfig& config : game.physics) {
    Json& out = report["pools"][number_of(game.manifest.pools, config.pool) - 1]["physics"];
    for (const auto& [key, member] : kPhysicsKeys) out[key] = brief(config.*member);
  }
}

}  // namespace tidepool::detail
