// Segments: that the fitter keeps the precision on any path, and that both codings give the reader the same bits.
#include <gtest/gtest.h>

#include "server/replication/segment_fitter.hpp"
#include "tidepool/random.hpp"

namespace tidepool::detail {
namespace {

struct Followed {
  int segments = 0;
  std::size_t bits = 0;  ///< Of the changes.
  double worst_error = 0;
};

Followed follow(const Manifest& manifest, int ticks, const std::function<Vec3(float)>& path, bool trends = true) {
  const Space space(manifest);
  const SegmentLimits limits{.tolerance = space.position_tolerance(), .teleport = 300 * kStep, .trends = trends};
  Trend trend, mirrored_trend;
  SegmentFitter fitter;
  MotionSample sample;
  LinearSegment segment = fitter.begin(sample, space.to_fine(path(0)), {}, 1, limits);
  LinearSegment mirrored = segment;
  Followed result;
  for (Tick tick = 2; tick <= ticks; ++tick) {
    const Vec3 exact = path(static_cast<float>(tick - 1));
    if (!sample.keeps_to(segment, space.to_fine(exact), tick, limits)) {
      const LinearSegment next = fitter.fit(sample, segment, space.to_fine(exact), tick, limits);
      BitWriter out;
      space.write_position_change(out, segment, next, fitter.curving(), trend, tick);
      result.bits += out.bit_count();
      space.write_motion(out, {.position = next}, trend, tick + 5);
      space.write_motion(out, {.position = next}, trend, tick, &segment.start);
      BitReader in(out.bytes());
      space.read_position_change(in, mirrored, mirrored_trend, tick);
      EXPECT_EQ(mirrored_trend, trend);
      EXPECT_EQ(mirrored, next);
      EXPECT_EQ(space.read_motion(in, mirrored_trend, tick + 5).position, next);
      EXPECT_EQ(space.read_motion(in, mirrored_trend, tick, &segment.start).position, next);
      EXPECT_EQ(mirrored_trend, trend);
      segment = next;
      ++result.segments;
    }
    const Vec3 seen = space.position_at(mirrored, tick);
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      result.worst_error = std::max(result.worst_error, std::abs(static_cast<double>(seen.*axis) - exact.*axis));
    }
  }
  return result;
}

TEST(Segments, AStraightRunNeedsFewerAndFewerSegments) {
  const Followed run = follow({}, 5000, [](float t) { return Vec3{0.13717F, -0.05311F, 0.0009F} * t; });
  EXPECT_LE(run.segments, 5);
  EXPECT_LE(run.worst_error, 0.01);
}

TEST(Segments, ACurveIsCutIntoChords) {
  // Tangents from the point where the last segment strayed would need about 900.
  const Followed circle = follow({}, 3000, [](float t) { return Vec3{std::cos(t / 60), std::sin(t / 60), 0} * 10; });
  EXPECT_LE(circle.segments, 550);
  EXPECT_LE(circle.worst_error, 0.01);
}

TEST(Segments, AFastCurveFollowsItsTrendInHalfTheBits) {
  Manifest manifest;
  manifest.position_precision = 0.001F;
  const auto swing = [](float t) { return Vec3{std::sin(t / 20), std::cos(t / 27), std::sin(t / 41)} * 50; };
  const Followed with = follow(manifest, 3000, swing), without = follow(manifest, 3000, swing, /*trends=*/false);
  EXPECT_LT(with.bits, without.bits / 2);
  EXPECT_LE(with.worst_error, 0.001);
}

TEST(Segments, KeepThePrecisionThroughNoiseAndTeleportsAtTheLargestBounds) {
  Manifest manifest;
  manifest.bounds = {{-41'000, -41'000, -41'000}, {41'000, 41'000, 41'000}};
  Random random(3);
  Vec3 at{40'000, -40'000, 0};
  const Followed run = follow(manifest, 20'000, [&](float t) {
    const float shove = static_cast<int>(t / 500) % 2 == 0 ? 0.05F : 0.004F;
    at = at + Vec3{random.between(-shove, shove), random.between(-shove, shove), 0.01F};
    if (random.chance(0.01)) at = Vec3{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)} * 40'000;
    return at;
  });
  EXPECT_LE(run.worst_error, 0.01F);
}

/// Still, or with a rate of any grain; with a start that is near zero or anywhere; and on one axis or all three.
LinearSegment any_segment(Random& random, const LinearSegment& was, std::int32_t reach, Tick now) {
  const auto within = [&](std::int32_t most) {
    return static_cast<std::int32_t>(random.below(2 * static_cast<std::uint32_t>(most))) - most;
  };
  const int grain = kRateGrains.at(random.below(4));
  const std::int32_t start_reach = random.chance(0.5) ? reach : 4;
  const std::uint32_t kind = random.below(3);
  LinearSegment segment{.rate = kind == 0 ? was.rate : LinearSegment().rate};
  for (std::size_t axis = 0, axes = random.chance(0.5) ? 1 : 3; axis < axes; ++axis) {
    segment.start.at(axis) = within(start_reach);
    if (kind == 1) segment.rate.at(axis) = within(100) * (1 << grain);
  }
  segment.since = segment.moving() ? now : 0;
  return segment;
}

TEST(Segments, AnySegmentCanFollowAnyOther) {
  const Space space({});
  Random random(5);
  Motion sent, mirrored;
  Trend trend, mirrored_trend;
  for (Tick now = 1; now < 100'000; now += 1 + random.below(9)) {
    const auto bend = [&] { return static_cast<std::int32_t>(random.below(1U << random.below(14))) - 300; };
    const Motion next{random.chance(0.4) ? bent(sent.position, {bend(), bend(), bend()}, now)
                                         : any_segment(random, sent.position, 200'000, now),
                      any_segment(random, sent.rotation, 1 << (space.turn_bits() - 1), now)};
    BitWriter out;
    space.write_position_change(out, sent.position, next.position, random.chance(0.5), trend, now);
    space.write_rotation_change(out, sent.rotation, next.rotation, now);
    BitReader in(out.bytes());
    space.read_position_change(in, mirrored.position, mirrored_trend, now);
    space.read_rotation_change(in, mirrored.rotation, now);
    ASSERT_TRUE(mirrored == next && mirrored_trend == trend && in.ok() && in.done()) << now;
    sent = next;
  }
}

TEST(Segments, AnyRotationSurvivesAsThreeAngles) {
  Manifest manifest;
  manifest.rotation_precision = 1e-4F;
  const Space space(manifest);
  Random random(4);
  for (int i = 0; i < 20'000; ++i) {
    const float yaw = random.between(-7, 7);
    const std::array pitches = {0.0F, random.between(-kPi, kPi), kPi / 2, -kPi / 2 + random.between(0, 1e-3F)};
    const float pitch = pitches[static_cast<std::size_t>(i % 4)];
    const Quat rotation = Quat::from_euler(yaw, pitch, pitch == 0 ? 0 : random.between(-kPi, kPi));
    MotionSample sample;
    const LinearSegment segment =
        SegmentFitter().begin(sample, space.to_fine(rotation), {}, 1, {kStep, kStep, space.turn_bits() + kFineBits});
    ASSERT_LE(angle_between(space.rotation_at(segment, 1), rotation), manifest.rotation_precision) << i;
  }
}

}  // namespace
}  // namespace tidepool::detail
