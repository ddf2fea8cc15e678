#include "tests/systems/local/show.hpp"

namespace tidepool::testing {

Show::Show() {
  Manifest& game = config.manifest;
  game.tags = {"Cosmetic.BodyStyle.Heavy", "Cosmetic.Hat"};
  game.part_classes = {
      {.name = "Hat", .asset = "/Game/Hat", .size = 3, .tags = {"Cosmetic.Hat"}},
      {.name = "Armour", .asset = "/Game/Armour", .tags = {"Cosmetic.BodyStyle.Heavy"}},
      {.name = "Gun", .asset = "/Game/Gun", .sockets = {{"muzzle", {.position = {3, 0, 0}}}}},
  };
  game.body = {.rules = {{{"Cosmetic.BodyStyle.Heavy"}, "Heavy"}}, .default_style = "Plain"};
}

void Show::watch(const LinkFaults& faults, const SceneOptions& options) {
  seat = &join(faults);
  scene.emplace(seat->client, engine, options);
  scene->on_parts_changed([this](ActorView /*pawn*/) { ++part_notices; }).keep();
  scene->update(rig().now());
}

void Show::frames(int count) {
  for (int i = 0; i < count; ++i) {
    step();
    scene->update(rig().now(), static_cast<double>(seat->client.tick()));
  }
}

std::vector<Bytes> Show::withhold(const std::function<void()>& change) {
  seat->loses = everything;
  change();
  return rig().step_and_withhold(*seat);
}

}  // namespace tidepool::testing
