// The camera, the bindings of inputs and the level's map.
#include <gmock/gmock.h>

#include "tidepool/controls.hpp"
#include "tools/view/bindings.hpp"
#include "tools/view/camera.hpp"
#include "tools/view/level_map.hpp"

namespace tidepool::view {
namespace {

using ::testing::ElementsAre;

Camera camera_of_800_by_600() {
  Camera camera;
  camera.resize({800, 600});
  return camera;
}

Manifest game_with_input(std::initializer_list<std::pair<const char*, FieldType>> members) {
  Manifest manifest;
  manifest.inputs.push_back({.name = "pad"});
  for (const auto& [name, type] : members) manifest.inputs[0].members.push_back(FieldDesc::of(name, type));
  return manifest;
}

constexpr PlayerIntent kBusyHands{
    .walk = {0.6F, -0.8F, 0}, .target = {7, 8, 0}, .aim = 1.5F, .fire = true, .spare = 0b10};

std::vector<Value> sent_for(const Manifest& manifest) { return bind_inputs(manifest).at(0).values(kBusyHands); }

TEST(ViewCamera, HasXToTheRightAndYUp) {
  const Camera camera = camera_of_800_by_600();
  const Pixel pixel = camera.to_screen({2, 1, 9});
  EXPECT_FLOAT_EQ(pixel.x, 400 + 2 * camera.scale());
  EXPECT_FLOAT_EQ(pixel.y, 300 - camera.scale());
  EXPECT_LT(length(camera.to_world(pixel) - Vec3{2, 1, 0}), 1e-4);
}

TEST(ViewCamera, ZoomsAboutThePointerAndWithinItsLimits) {
  Camera camera = camera_of_800_by_600();
  const Vec3 before = camera.to_world({100, 50});
  camera.zoom(3, {100, 50});
  EXPECT_GT(camera.scale(), Camera::kFirstScale);
  EXPECT_LT(length(camera.to_world({100, 50}) - before), 1e-4);
  camera.zoom(1000, {});
  EXPECT_EQ(camera.scale(), Camera::kMaxScale);
  camera.zoom(-1000, {});
  EXPECT_EQ(camera.scale(), Camera::kMinScale);
}

TEST(ViewCamera, FollowsAlikeAtAnyFrameRateAndJumpsToWhatIsOutOfSight) {
  Camera slow = camera_of_800_by_600(), fast = slow;
  slow.follow({5, 0, 0}, 0.1F);
  for (int i = 0; i < 10; ++i) fast.follow({5, 0, 0}, 0.01F);
  const float reached = slow.to_world(slow.middle()).x;
  EXPECT_GT(reached, 1);
  EXPECT_LT(reached, 4.9);
  EXPECT_NEAR(fast.to_world(fast.middle()).x, reached, 1e-3);
  slow.follow({500, 0, 0}, 0.01F);
  EXPECT_FLOAT_EQ(slow.to_world(slow.middle()).x, 500);
}

TEST(ViewCamera, IsDraggedNoFurtherThanTheWorld) {
  Camera camera = camera_of_800_by_600();
  camera.drag({-1e5, -1e5});
  camera.keep_within({{-10, -20, 0}, {10, 20, 0}});
  EXPECT_EQ(camera.to_world(camera.middle()), (Vec3{10, -20, 0}));
}

TEST(ViewBindings, TheStockRulesNameMembersBeforeAnyGuess) {
  Manifest manifest = game_with_input({{"x", FieldType::real},
                                       {"north", FieldType::real},
                                       {"east", FieldType::real},
                                       {"fire", FieldType::boolean},
                                       {"zap", FieldType::boolean}});
  manifest.steps = {step_of(MovementRule{.input = "pad", .x = "east", .y = "north", .aim = ""}),
                    step_of(ShootingRule{.input = "pad", .fire = "zap"})};
  EXPECT_THAT(sent_for(manifest), ElementsAre(Value(0.0F), Value(-0.8F), Value(0.6F), Value(false), Value(true)));
}

TEST(ViewBindings, ACustomGameGoesByNameAndPutsOtherBoolsOnDigits) {
  const Manifest manifest = game_with_input({{"crouch", FieldType::boolean},
                                             {"shoot", FieldType::boolean},
                                             {"use", FieldType::boolean},
                                             {"move", FieldType::vector},
                                             {"target", FieldType::vector},
                                             {"throttle", FieldType::real}});
  EXPECT_THAT(sent_for(manifest), ElementsAre(Value(false), Value(true), Value(true), Value(kBusyHands.walk),
                                              Value(kBusyHands.target), Value(0.0F)));
  EXPECT_THAT(key_hints(bind_inputs(manifest)),
              ElementsAre("1 crouch", "click shoot", "2 use", "WASD walk", "mouse aim"));
}

TEST(ViewBindings, UnknownNamesGoByTypeAndTheRestKeepTheirInitialValues) {
  Manifest manifest = game_with_input({{"a", FieldType::real},
                                       {"b", FieldType::real},
                                       {"c", FieldType::angle},
                                       {"d", FieldType::boolean},
                                       {"gear", FieldType::integer},
                                       {"seat", FieldType::integer}});
  manifest.inputs[0].members[4].min = 2;
  manifest.inputs[0].members[5].initial = std::int64_t{7};
  EXPECT_THAT(sent_for(manifest), ElementsAre(Value(0.6F), Value(-0.8F), Value(1.5F), Value(true),
                                              Value(std::int64_t{2}), Value(std::int64_t{7})));
}

TEST(ViewBindings, AShootingInputOfItsOwnIsSentAndOneWithNoUseIsNot) {
  Manifest manifest = game_with_input({{"x", FieldType::real}, {"y", FieldType::real}});
  manifest.inputs.push_back({"chat", {FieldDesc::of("text", FieldType::string)}});
  manifest.inputs.push_back({"trigger", {FieldDesc::of("fire", FieldType::boolean)}});
  const std::vector<InputBinding> bindings = bind_inputs(manifest);
  ASSERT_EQ(bindings.size(), 2U);
  EXPECT_EQ(bindings[1].input.name, "trigger");
  EXPECT_THAT(bindings[1].roles, ElementsAre(Role::fire));
}

TEST(ViewLevel, TellsTheGroundFromWhatStandsOnIt) {
  LevelMesh mesh;
  add_box(mesh, {0, 0, 4.5F}, {40, 40, 1});
  add_box(mesh, {3, 3, 6.5F}, {2, 2, 3});
  mesh.triangles.push_back({0, 1, 999});
  const LevelMap map(mesh);
  EXPECT_FLOAT_EQ(map.ground, 5);
  EXPECT_FLOAT_EQ(map.top, 8);
  EXPECT_EQ(map.floors.size(), 2U);
  EXPECT_EQ(map.raised.size(), 2U);
  EXPECT_EQ(map.walls.size(), 8U);
  EXPECT_FALSE(map.shadows.empty());
}

TEST(ViewLevel, AFaceIsCutToTheWindowAndKeepsItsSlope) {
  const Face slope{{{-1000, -1000, -100}, {1000, -1000, 100}, {0, 1000, 0}}};
  const ClippedPolygon polygon = clip(slope, {{-10, -10, 0}, {10, 10, 0}});
  ASSERT_EQ(polygon.size, 4U);
  for (const Vec3 corner : std::span(polygon.corners).first(4)) {
    EXPECT_NEAR(std::abs(corner.x), 10, 1e-2);
    EXPECT_NEAR(corner.z, corner.x / 10, 1e-2);
  }
  EXPECT_EQ(clip(slope, {{2000, 0, 0}, {2010, 10, 0}}).size, 0U);
}

}  // namespace
}  // namespace tidepool::view
