#include "tidepool/engines.hpp"

#include <gtest/gtest.h>

#include <array>
#include <string>

#include "tidepool/random.hpp"

namespace tidepool {
namespace {

testing::AssertionResult near(Vec3 a, Vec3 b) {
  if (length(a - b) <= 1e-4F * (1 + length(b))) return testing::AssertionSuccess();
  return testing::AssertionFailure() << a.x << " " << a.y << " " << a.z << " is not " << b.x << " " << b.y << " "
                                     << b.z;
}

/// Compares rotations by what they do, since two quaternions stand for each.
void expect_near(const Transform& a, const Transform& b) {
  EXPECT_TRUE(near(a.position, b.position));
  EXPECT_TRUE(near(rotate(a.rotation, {1, 0, 0}), rotate(b.rotation, {1, 0, 0})));
  EXPECT_TRUE(near(rotate(a.rotation, {0, 1, 0}), rotate(b.rotation, {0, 1, 0})));
  EXPECT_TRUE(near(a.scale, b.scale));
}

Vec3 any_vector(Random& random) { return {random.between(-5, 5), random.between(-5, 5), random.between(-5, 5)}; }

Transform any_transform(Random& random) {
  return {any_vector(random), Quat::from_axis_angle(normalized(any_vector(random)), random.between(-kPi, kPi)),
          any_vector(random)};
}

TEST(Engines, OneMetreForwardTwoLeftAndThreeUp) {
  EXPECT_EQ(kUnreal.position_to_engine({1, 2, 3}), (Vec3{100, -200, 300}));
  EXPECT_EQ(kUnity.position_to_engine({1, 2, 3}), (Vec3{-2, 3, 1}));
  EXPECT_EQ(kGodot.position_to_engine({1, 2, 3}), (Vec3{-2, 3, -1}));
}

TEST(Engines, ScaleFollowsItsAxisWithNoSignAndNoUnit) {
  EXPECT_EQ(kUnreal.scale_to_engine({1, 2, 3}), (Vec3{1, 2, 3}));
  EXPECT_EQ(kUnity.scale_to_engine({1, 2, 3}), (Vec3{2, 3, 1}));
  EXPECT_EQ(kGodot.scale_to_engine({1, 2, 3}), (Vec3{2, 3, 1}));
}

TEST(Engines, ALeftTurnIsANegativeYawOnlyInLeftHandedEngines) {
  const Quat left = Quat::from_yaw(degrees(90));
  EXPECT_EQ(kUnreal.rotation_to_engine(left), (Quat{0, 0, -left.z, left.w}));
  EXPECT_EQ(kUnity.rotation_to_engine(left), (Quat{0, -left.z, 0, left.w}));
  EXPECT_EQ(kGodot.rotation_to_engine(left), (Quat{0, left.z, 0, left.w}));
}

class EachEngine : public testing::TestWithParam<EngineSpace> {};

TEST_P(EachEngine, ForwardTurnedLeftPointsAwayFromRight) {
  const EngineSpace& space = GetParam();
  const Quat left = space.rotation_to_engine(Quat::from_yaw(degrees(90)));
  EXPECT_TRUE(near(rotate(left, space.direction_to_engine({1, 0, 0})), -space.right));
}

TEST_P(EachEngine, ConvertingCommutesWithRotate) {
  const EngineSpace& space = GetParam();
  Random random(1);
  for (int i = 0; i < 100; ++i) {
    const Transform t = any_transform(random);
    EXPECT_TRUE(near(rotate(space.rotation_to_engine(t.rotation), space.position_to_engine(t.position)),
                     space.position_to_engine(rotate(t.rotation, t.position))));
  }
}

TEST_P(EachEngine, ConvertingCommutesWithCompose) {
  const EngineSpace& space = GetParam();
  Random random(2);
  for (int i = 0; i < 100; ++i) {
    const Transform parent = any_transform(random), child = any_transform(random);
    expect_near(compose(space.to_engine(parent), space.to_engine(child)), space.to_engine(compose(parent, child)));
  }
}

TEST_P(EachEngine, FromEngineUndoesToEngine) {
  const EngineSpace& space = GetParam();
  Random random(3);
  for (int i = 0; i < 100; ++i) {
    const Transform t = any_transform(random);
    expect_near(space.from_engine(space.to_engine(t)), t);
  }
}

std::string engine_name(const testing::TestParamInfo<EngineSpace>& info) {
  return std::array{"Unreal", "Unity", "Godot"}.at(info.index);
}
INSTANTIATE_TEST_SUITE_P(Engines, EachEngine, testing::Values(kUnreal, kUnity, kGodot), engine_name);

}  // namespace
}  // namespace tidepool
