// `[stock]`, `[weapons]`, and the shapes and projectiles of pools.
#include "gameplay/formats/sections.hpp"

namespace tidepool::detail {
namespace {

// Each function lists the keys of one table, for both reading and reporting. Their values are checked later, in
// `resolve`, since a program can set them too.

void each_key(ProjectileConfig& projectile, auto key) {
  key("speed", projectile.speed);
  key("damage", projectile.damage);
  key("radius", projectile.radius);
  key("gravity", projectile.gravity);
  key("blast_radius", projectile.blast_radius);
  key("hits", projectile.hits);
  key("muzzle_effect", projectile.muzzle_effect);
  key("hit_effect", projectile.hit_effect);
  key("knockback", projectile.knockback);
}

void each_key(PawnsRule::SpawnPoint& point, auto key) {
  key("position", point.position);
  key("yaw", point.yaw);
  key("radius", point.radius);
  key("team", point.team);
  key("level", point.level);
}

void each_key(PawnsRule& rule, auto key) {
  key("pool", rule.pool);
  key("teams", rule.teams);
  key("spawn_points", rule.spawn_points);
}

void each_key(DamageRule& rule, auto key) {
  key("health", rule.health);
  key("friendly_fire", rule.friendly_fire);
}

void each_key(DeathRule& rule, auto key) {
  key("delay", rule.delay);
  key("effect", rule.effect);
}

void each_key(RespawnRule& rule, auto key) {
  key("delay", rule.delay);
  key("protection", rule.protection);
}

void each_key(ScoreRule& rule, auto key) {
  key("field", rule.field);
  key("kill", rule.kill);
  key("friendly_kill", rule.friendly_kill);
  key("pools", rule.pools);
}

void each_key(CombatConfig& config, auto key) {
  key("pawns", config.pawns);
  key("movement", config.movement);
  key("shooting", config.shooting);
  key("damage", config.damage);
  key("death", config.death);
  key("respawn", config.respawn);
  key("score", config.score);
}

/// Reads values into their members, and notes where each was written.
class CombatReader {
 public:
  CombatReader(CombatConfig& config, std::string path) : config_(config), path_(std::move(path)) {}

  /// The reader for one of this table's keys.
  [[nodiscard]] CombatReader below(const std::string& key, const Setting& setting) const {
    const std::string path = path_.empty() ? key : path_ + "." + key;
    config_.origins[path] = (setting.is(Setting::Shape::table) ? setting.key_place : setting.place).text();
    return {config_, path};
  }

  static void read(const Setting& setting, bool& into) { into = setting.flag(); }
  static void read(const Setting& setting, float& into) { into = setting.single(); }
  static void read(const Setting& setting, double& into) { into = setting.real(); }
  static void read(const Setting& setting, Vec3& into) { into = setting.vector(); }
  static void read(const Setting& setting, std::string& into) { into = setting.text(); }
  static void read(const Setting& setting, int& into) {
    into = static_cast<int>(setting.whole(-std::numeric_limits<int>::max(), std::numeric_limits<int>::max()));
  }
  static void read(const Setting& setting, std::vector<std::string>& into) {
    into = setting.texts();
    // In C++ an empty list means every layer, which someone who writes `[]` in a file would not expect.
    if (into.empty()) setting.refuse_value("at least one layer, or no such key for every layer");
  }

  void read(const Setting& setting, std::map<std::string, int>& into) const {
    for (const Setting& entry : setting.entries()) {
      (void)below(entry.key, entry);
      read(entry, into[entry.key]);
    }
  }

  void read(const Setting& setting, std::vector<PawnsRule::SpawnPoint>& into) const {
    for (const Setting& item : setting.items("a list, such as [{ position = [0, 0, 0] }]")) {
      if (!item.is(Setting::Shape::table)) item.refuse_value("a table, such as { position = [0, 0, 0] }");
      PawnsRule::SpawnPoint& point = into.emplace_back();
      below(std::to_string(into.size()), item).read(item, point);
      (void)item.require("position", "[0, 0, 0]");
    }
  }

  /// `true` is a table with every default.
  template <class Table>
  void read(const Setting& setting, std::optional<Table>& into) const {
    if (setting.is(Setting::Shape::table)) {
      read(setting, into.emplace());
    } else if (!std::holds_alternative<bool>(setting.value)) {
      setting.refuse_value("a table, true or false");
    } else if (setting.flag()) {
      into.emplace();
    }
  }

  template <class Table>
  void read(const Setting& setting, Table& into) const {
    WordList keys;
    each_key(into, [&](std::string_view key, const auto& /*member*/) { keys.push_back(key); });
    setting.allow(keys);
    each_key(into, [&](std::string_view key, auto& member) {
      if (const Setting* given = setting.find(key)) this->below(given->key, *given).read(*given, member);
    });
  }

 private:
  CombatConfig& config_;
  std::string path_;
};

Shape read_body_shape(const Setting& setting) {
  if (!setting.is(Setting::Shape::table)) setting.refuse_value("{ radius = 0.5 }, with a height for a capsule");
  setting.allow({"radius", "height"});
  const Setting& radius = setting.require("radius", "0.5");
  Shape shape{.radius = radius.single()};
  if (shape.radius <= 0) radius.refuse_value("more than 0");
  if (const Setting* height = setting.find("height")) {
    shape.height = height->single();
    if (shape.height < 2 * shape.radius) {
      height->refuse_value("at least twice the radius (" + number(2 * shape.radius) + "): it is from end to end");
    }
  }
  return shape;
}

void read_combat_pool(const Setting& section, PoolDesc& pool, CombatConfig& config) {
  const CombatReader reader = CombatReader(config, "pools").below(pool.name, section);
  if (const Setting* shape = section.find("shape")) pool.shape = read_body_shape(*shape);
  if (const Setting* layer = section.find("layer")) {
    (void)reader.below("layer", *layer);
    pool.layer = layer->text();
  }
  section.check(check_pool(pool));
  if (const Setting* given = section.find("projectile")) {
    std::optional<ProjectileConfig> projectile;
    reader.below("projectile", *given).read(*given, projectile);
    if (!projectile) return;
    projectile->pool = pool.name;
    config.projectiles.push_back(std::move(*projectile));
  }
}

/// Weapons switch the shooting rule on, unless `stock` says otherwise.
void read_weapons(const Setting& section, const Setting* stock, CombatConfig& config) {
  section.limit(ShootingRule::kMaxWeapons, "weapons");
  std::vector<WeaponConfig> weapons;
  for (const Setting& entry : section.entries()) {
    weapons.push_back({.name = entry.key});
    CombatReader(config, "weapons").below(entry.key, entry).read(entry, weapons.back());
  }
  if (!weapons.empty() && (stock == nullptr || stock->find("shooting") == nullptr)) {
    (void)CombatReader(config, "stock").below("shooting", section);
    config.shooting.emplace();
  }
  if (config.shooting) config.shooting->weapons = std::move(weapons);
}

template <class T>
Json combat_json(T& value) {
  Json out;
  if constexpr (std::floating_point<T> || std::same_as<T, Vec3>) {
    out = brief(value);
  } else if constexpr (requires { value.has_value(); }) {
    if (value) out = combat_json(*value);
  } else if constexpr (std::same_as<T, std::vector<PawnsRule::SpawnPoint>>) {
    out = Json::array();
    for (PawnsRule::SpawnPoint& point : value) out.push_back(combat_json(point));
  } else if constexpr (std::is_aggregate_v<T>) {
    each_key(value, [&](const char* key, auto& member) { out[key] = combat_json(member); });
  } else {
    out = value;
  }
  return out;
}

}  // namespace

void read_combat(const Setting& document, GameConfig& game) {
  for (const Setting& section : pool_entries(document))
    read_combat_pool(section, *std::ranges::find(game.manifest.pools, section.key, &PoolDesc::name), game.combat);
  const Setting* stock = document.find("stock");
  if (stock != nullptr) CombatReader(game.combat, "").below("stock", *stock).read(*stock, game.combat);
  if (const Setting* weapons = document.find("weapons")) read_weapons(*weapons, stock, game.combat);
}

void describe_combat(const GameConfig& game, Json& report) {
  CombatConfig config = game.combat;
  for (std::size_t i = 0; i < game.manifest.pools.size(); ++i) {
    const PoolDesc& pool = game.manifest.pools[i];
    Json& out = report["pools"][i];
    if (pool.shape.radius > 0) {
      out["shape"] = {{"radius", brief(pool.shape.radius)},
                      {"height", brief(std::max(pool.shape.height, 2 * pool.shape.radius))}};
      out["layer"] = pool.layer;
    }
    const auto projectile = std::ranges::find(config.projectiles, pool.name, &ProjectileConfig::pool);
    if (projectile != config.projectiles.end()) out["projectile"] = combat_json(*projectile);
  }
  report["stock"] = combat_json(config);
  if (!config.shooting) return;
  for (WeaponConfig& weapon : config.shooting->weapons) {
    Json out = {{"name", weapon.name}};
    out.update(combat_json(weapon));
    report["weapons"].push_back(std::move(out));
  }
}

}  // namespace tidepool::detail
