#include <algorithm>
#include <array>

#include "server/arena/arena.hpp"
#include "server/arena/bullets.hpp"
#include "server/arena/enemies.hpp"
#include "server/arena/match.hpp"
#include "server/arena/pawns.hpp"
#include "tidepool/server.hpp"

namespace arena {
namespace {

class ArenaRules : public tp::Rules {
 public:
  [[nodiscard]] tp::Schema schema() const override { return game_.schema; }

  void on_start(tp::World& world) override {
    match_.start(world);
    enemies_.start(world);
  }
  void on_leave(tp::World& /*world*/, tp::Player player, const tp::Disconnect& /*why*/) override {
    pawns_.forget(player.id());
  }
  void on_tick(tp::World& world) override {
    match_.tick(world);
    pawns_.tick(world);
    enemies_.tick(world);
    bullets_.tick(world);
  }

 private:
  Game game_;
  Match match_{game_};
  Pawns pawns_{game_};
  Enemies enemies_{game_};
  Bullets bullets_{game_};
};

/// The fields whose initial values tune the game, by section of the file. A file without one would get it from the
/// schema, starting at zero: a game in which nobody can shoot, for no reason that shows.
tp::Result<void> check_tuning(const tp::Manifest& manifest) {
  struct Tuning {
    const char* pool;  ///< Null for the world.
    const char* field;
  };
  constexpr std::array kTunings{Tuning{"Pawn", "health"},        Tuning{"Pawn", "ammo"},
                                Tuning{"Enemy", "health"},       Tuning{"Bullet", "damage"},
                                Tuning{"EnemyBullet", "damage"}, Tuning{nullptr, "time_left"}};
  for (const auto& [pool, name] : kTunings) {
    const auto& fields = pool != nullptr ? manifest.find_pool(pool)->fields : manifest.world_fields;
    const auto field = std::ranges::find(fields, name, &tp::FieldDesc::name);
    const auto* initial = std::get_if<std::int64_t>(&field->initial);
    if (initial != nullptr ? *initial > 0 : field->min > 0) continue;
    const std::string section = pool != nullptr ? "pools." + std::string(pool) : "world";
    return tp::Error{tp::ErrorCode::bad_file, "the arena's rules need " + std::string(name) + " in [" + section +
                                                  ".fields], as an int with an initial value of at least 1"};
  }
  return {};
}

}  // namespace

tp::Result<std::unique_ptr<tp::Rules>> make_rules(const tp::GameConfig& config) {
  std::unique_ptr<tp::Rules> rules = std::make_unique<ArenaRules>();
  const auto resolved = tp::resolve(config, rules->schema());
  if (!resolved) {
    return tp::Error{resolved.error().code, "the arena's rules do not fit this game: " + resolved.error().message};
  }
  if (const auto tuned = check_tuning(resolved->manifest); !tuned) return tuned.error();
  return rules;
}

}  // namespace arena
