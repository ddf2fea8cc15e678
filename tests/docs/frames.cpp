// Around each fragment that the docs print, what it takes for granted. They are compiled, and never run.
// NOLINTBEGIN(bugprone-suspicious-include)

#include <set>

#include "tests/docs/game.hpp"
#include "tidepool/ai.hpp"
#include "tidepool/combat.hpp"
#include "tidepool/init_states.hpp"
#include "tidepool/launcher.hpp"
#include "tidepool/levels.hpp"
#include "tidepool/memory_link.hpp"
#include "tidepool/scene.hpp"
#include "tidepool/udp.hpp"

namespace frames {

using namespace std::chrono_literals;

struct ArmouredGame : Game {
  tp::Field<bool> armoured = schema.field<bool>(pawn, "armoured");
};

struct Trigger {
  bool held = false;
};
struct Shot {
  tp::ActorId victim{};
};

/// Stands for any function of the reader's own.
struct Anything {
  template <class... Arguments>
  void operator()(const Arguments&... /*arguments*/) const {}
};
struct Widgets {
  Anything add, remove, bind, load;
};

inline constexpr Anything chase, draw, set_visible, despawn, set_transform, start_particles, set_body;
tp::EngineObject spawn_hidden(std::string_view asset);
tp::Time now();
Move read_input();
bool banned(const std::string& player);

struct Reader {
  ArmouredGame game;
  tp::Schema schema;
  tp::GameConfig config;
  tp::Actor pawn, guard, aura;
  tp::Player player;
  tp::PoolId bullets;
  tp::Vec3 eye, aim, stick;
  tp::MoveState state;
  std::shared_ptr<const tp::LevelGeometry> geometry;
  std::string address;
  Widgets scene, hud, engine;
  bool running, trigger, jump_held;
  std::uint8_t team;
  float dt;

  void readme_1(tp::World& world, tp::Client& client) {
#include "README-1.inc"
  }
  static void ai_1(tp::World& world) {
#include "ai-1.inc"
  }
  void ai_3() {
#include "ai-3.inc"
  }
  void queries_1(tp::World& world) const {
#include "queries-1.inc"
  }
  void init_states_1(tp::Client& client) {
#include "init-states-1.inc"
  }
  void queries_2(tp::World& world) {
#include "queries-2.inc"
  }
  void movement_1(tp::Client& client) {
#include "movement-1.inc"
  }
  void matches_1() {
#include "matches-1.inc"
  }
  void accounts_2(const tp::ServerKey& key) const {
#include "accounts-2.inc"
  }
  void accounts_3(const tp::Disconnect& why, std::optional<tp::Client>& client) const {
#include "accounts-3.inc"
  }
  void players_1(tp::World& world) const {
#include "players-1.inc"
  }
  static void players_3(tp::World& world) {
#include "players-3.inc"
  }
  void prediction_1() {
#include "prediction-1.inc"
  }
  void recordings_1() {
#include "recordings-1.inc"
  }
  void scene_1(tp::Client& client) {
#include "scene-1.inc"
  }
  void security_1() {
#include "security-1.inc"
  }
  void steps_2(const tp::Input<Trigger>& fire, const tp::ServerEvent<Shot>& shot) {
#include "steps-2.inc"
  }
  static void steps_3(tp::World& world, const tp::ServerEvent<Shot>& shot, tp::Subscription& shots) {
#include "steps-3.inc"
  }
  static void transport_1() {
#include "transport-1.inc"
  }
  static void transport_2() {
#include "transport-2.inc"
  }
};

struct MyRules : tp::Rules {
  tp::Leaves leaves() override;
#include "combat-1.inc"
#include "players-2.inc"
#include "security-2.inc"

 private:
  ArmouredGame game;  // NOLINT(readability-identifier-naming): as the docs have it.
  bool night_ = false;
};

#include "ai-2.inc"
#include "server-api-3.inc"
#include "server-api-4.inc"

}  // namespace frames
// NOLINTEND(bugprone-suspicious-include)
