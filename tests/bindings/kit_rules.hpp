// The rules of kit.toml, which each binding's tests play against.
#pragma once

#include "tidepool/launcher.hpp"
#include "tidepool/modules.hpp"

namespace tidepool::testing {

class KitRules : public Rules, Collider {
 public:
  /// The X of a wall that only a collider knows of.
  static constexpr float kWall = 3;

  KitRules() {
    const auto step = [stamina = stamina_, dust = dust_](PawnStep& pawn, const Move& input) {
      pawn.walk({input.x, 0}, {.speed = 4});
      if (!input.dash || pawn.get(stamina) == 0) return;
      pawn.set(stamina, pawn.get(stamina) - 1);
      pawn.activate(dust, {pawn.position});
      pawn.move_by({0, 2, 0});
    };
    schema_.movement(move_, {.fields = {stamina_}, .activates = {dust_}}, step);
  }

  [[nodiscard]] Schema schema() const override { return schema_; }

  void on_start(World& world) override {
    world.queries().add_collider(*this);
    world.on_event(travel_, [](Player player, const Travel& to) { (void)player.transfer(to.address); }).keep();
    const auto echo = [this, &world](Player player, const Everything& asked) -> Result<Everything> {
      if (asked.text == "no") return refuse("not today");
      (void)world.list(notes_).add({asked.text, asked.big});
      world.set(weather_, Word{0});
      (void)player.send(noted_, {asked.mood});
      return asked;
    };
    world.on_request(echo_, echo).keep();
  }

 private:
  enum class Word : std::uint8_t {};
  struct Move {
    float x = 0;
    bool dash = false;
  };
  struct Travel {
    std::string address;
  };
  struct Note {
    std::string text;
    std::int64_t big = 0;
  };
  struct Noted {
    Word mood{};
  };
  struct Everything {
    bool flag = false;
    std::int64_t big = 0;
    std::uint64_t id = 0;
    float real = 0;
    Vec3 place{};
    Word mood{};
    TagSet tags{};
    std::string text{};
    Bytes bytes{};
    ActorId actor{};
    PlayerId player{};
  };

  [[nodiscard]] std::optional<LevelHit> sweep(Vec3 from, Vec3 to, float radius, float /*height*/,
                                              double /*tick*/) const override {
    const float stop = kWall - radius;
    if (to.x <= from.x || to.x < stop) return {};
    return LevelHit{std::max((stop - from.x) / (to.x - from.x), 0.0F), {kWall, from.y, from.z}, {-1, 0, 0}};
  }

  Schema schema_;
  PoolId runner_ = schema_.pool("Runner"), dust_ = schema_.pool("Dust");
  Field<int> stamina_ = schema_.field<int>(runner_, "stamina");
  WorldField<Word> weather_ = schema_.world_field<Word>("weather");
  WorldList<Note> notes_ = schema_.world_list<Note>("notes", {{&Note::text, "text"}, {&Note::big, "big"}});
  Input<Move> move_ = schema_.input<Move>("move", {{&Move::x, "x"}, {&Move::dash, "dash"}});
  ClientEvent<Travel> travel_ = schema_.client_event<Travel>("travel", {{&Travel::address, "address"}});
  ServerEvent<Noted> noted_ = schema_.server_event<Noted>("noted", {{&Noted::mood, "mood"}});
  Members<Everything> everything_{{&Everything::flag, "flag"},
                                  {&Everything::big, "big", {.max = 9e9}},
                                  {&Everything::id, "id"},
                                  {&Everything::real, "real", {.precision = 0}},
                                  {&Everything::place, "place", {.precision = 0}},
                                  {&Everything::mood, "mood", {.values = {"calm", "angry"}}},
                                  {&Everything::tags, "tags"},
                                  {&Everything::text, "text"},
                                  {&Everything::bytes, "bytes"},
                                  {&Everything::actor, "actor"},
                                  {&Everything::player, "player"}};
  Request<Everything, Everything> echo_ = schema_.request("echo", everything_, everything_, {.rate = 50});
};

}  // namespace tidepool::testing
