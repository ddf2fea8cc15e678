// The trigonometry that predicted steps use.
#include <gtest/gtest.h>

#include <bit>

#include "tidepool/math.hpp"
#include "tidepool/random.hpp"

namespace tidepool {
namespace {

TEST(ExactMath, IsWithinALastBitOfTheTrueValue) {
  const auto check = [](float got, double truth) { ASSERT_NEAR(got, truth, std::abs(truth) * 1.2e-7 + 1e-9); };
  Random random(1);
  for (const float scale : {1e-20F, 1e-3F, 4.0F, 1e3F, 3e6F}) {
    for (int i = 0; i < 5000; ++i) {
      const float a = random.between(-scale, scale), b = random.between(-4, 4);
      check(exact::sin(a), std::sin(double{a}));
      check(exact::cos(a), std::cos(double{a}));
      check(exact::atan2(a, b), std::atan2(double{a}, double{b}));
    }
  }
}

TEST(ExactMath, TakesZerosAndInfinitiesAsTheStandardDoes) {
  const float huge = std::numeric_limits<float>::infinity();
  for (const float y : {0.0F, -0.0F, 1.0F, -1.0F, huge, -huge}) {
    for (const float x : {0.0F, -0.0F, 1.0F, -1.0F, huge, -huge}) EXPECT_EQ(exact::atan2(y, x), std::atan2(y, x));
  }
  EXPECT_TRUE(std::isnan(exact::sin(huge)) && std::isnan(exact::cos(NAN)) && std::isnan(exact::atan2(NAN, 1)));
  EXPECT_LE(std::abs(exact::sin(3e38F)), 1);
}

// A client and a server agree only if every build gives these bits.
TEST(ExactMath, GivesTheSameBitsInEveryBuild) {
  std::uint64_t digest = 0;
  for (int i = -20'000; i < 20'000; ++i) {
    const float a = static_cast<float>(i) / 997;
    const Vec3 turned = rotate(Quat::from_euler(a, a / 3, a / 7) * facing({a, 1, 2}), {1, 2, 3});
    for (const float value : {exact::sin(a), exact::cos(a), exact::atan2(a, 3 - a), turned.x, turned.y, turned.z})
      digest = Random(digest ^ std::bit_cast<std::uint32_t>(value)).next();
  }
  EXPECT_EQ(digest, 9313695210054918873U);
}

}  // namespace
}  // namespace tidepool
