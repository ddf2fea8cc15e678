#include "examples/arena/arena.hpp"
#include "examples/arena/buffs.hpp"
#include "examples/arena/match.hpp"
#include "examples/arena/outfits.hpp"
#include "tidepool/server.hpp"

namespace arena {
namespace {

class ArenaRules : public tp::Rules {
 public:
  /// Takes what the rules need from the game, or says what it lacks.
  tp::Result<void> load(const tp::GameConfig& config) {
    const auto resolved = tp::resolve(config, *this);
    if (!resolved) {
      return tp::Error{resolved.error().code, "the arena's rules do not fit this game: " + resolved.error().message};
    }
    if (auto timed = Match::check(resolved->manifest); !timed) return timed;
    if (auto buffed = buffs_.check(resolved->manifest); !buffed) return buffed;
    auto outfits = Outfits::read(resolved->manifest);
    if (!outfits) return outfits.error();
    outfits_ = std::move(*outfits);
    return {};
  }

  [[nodiscard]] tp::Schema schema() const override { return game_.schema; }

  void on_start(tp::World& world) override {
    match_.start(world);
    buffs_.start(world);
    Outfits::start(world, game_.pawn);
    const auto record = [this, &world](const tp::Death& death) { scoreboard_.record(world, death); };
    world.combat().on_death(record).keep();
    const auto dress = [this, &world](tp::Player who, const Wear& wear) {
      outfits_.dress(world, who.id(), wear.outfit);
    };
    world.on_event(game_.wear, dress).keep();
  }
  void on_match_start(tp::World& world) override {
    scoreboard_.begin(world);
    match_.begin(world);
  }
  void on_join(tp::World& world, tp::Player player) override {
    scoreboard_.add(world, player.id());
    outfits_.dress(world, player.id(), Outfit{});
  }
  void on_leave(tp::World& world, tp::Player player, const tp::Disconnect& /*why*/) override {
    scoreboard_.remove(world, player.id());
  }
  void on_tick(tp::World& world) override {
    match_.tick(world);
    buffs_.tick(world);
  }

 private:
  Game game_;
  Scoreboard scoreboard_{game_};
  Match match_{game_, scoreboard_};
  Buffs buffs_{game_};
  Outfits outfits_;
};

}  // namespace

tp::Result<std::unique_ptr<tp::Rules>> make_rules(const tp::GameConfig& config) {
  auto rules = std::make_unique<ArenaRules>();
  if (const auto loaded = rules->load(config); !loaded) return loaded.error();
  return std::unique_ptr<tp::Rules>(std::move(rules));
}

}  // namespace arena
