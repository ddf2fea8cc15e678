// The stock geometry, against brute force.
#include "tests/levels/geometry/brute_force.hpp"
#include "tests/levels/geometry/yard.hpp"

namespace tidepool::testing {
namespace {

Vec3 point_within(Random& random, float reach) {
  return {random.between(-reach, reach), random.between(-reach, reach), random.between(-reach, reach)};
}

LevelMesh triangle_soup(Random& random, std::uint32_t count) {
  LevelMesh mesh;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Vec3 middle = point_within(random, 20);
    for (int corner = 0; corner < 3; ++corner)
      mesh.vertices.push_back(middle + point_within(random, i % 50 == 0 ? 15 : 2));
    mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  }
  return mesh;
}

TEST(MeshGeometry, RaysAgreeWithBruteForce) {
  Random random(1);
  const LevelMesh mesh = triangle_soup(random, 1000);
  const auto geometry = *make_geometry(mesh);
  int hits = 0;
  for (int i = 0; i < 4000; ++i) {
    const Vec3 from = point_within(random, 25);
    const Vec3 to = i % 4 == 0 ? Vec3{from.x, from.y, -from.z} : point_within(random, 25);
    const auto hit = geometry->ray(from, to);
    const auto truth = first_crossing(mesh, from, to);
    ASSERT_EQ(hit.has_value(), truth.has_value()) << i;
    if (!hit) continue;
    ++hits;
    ASSERT_NEAR(hit->share, *truth, 1e-6) << i;
    ASSERT_LT(length(hit->point - lerp(from, to, hit->share)), 1e-4F);
    ASSERT_LT(dot(hit->normal, to - from), 0);
  }
  EXPECT_THAT(hits, ::testing::AllOf(::testing::Gt(1000), ::testing::Lt(3900)));
}

TEST(MeshGeometry, ASweepStopsInTouchAndTouchesNothingBefore) {
  Random random(2);
  const LevelMesh mesh = triangle_soup(random, 300);
  const auto geometry = *make_geometry(mesh);
  int hits = 0;
  for (int i = 0; i < 600; ++i) {
    const Vec3 from = point_within(random, 20), to = from + point_within(random, 8);
    const float radius = random.between(0.2F, 1), half_line = i % 3 == 0 ? 0 : random.between(0, 1.5F);
    const auto gap = [&](float fraction) {
      return distance_to_line(mesh, lerp(from, to, fraction), half_line, 2) - radius;
    };
    if (gap(0) <= 0) continue;
    const auto hit = geometry->sweep(from, to, radius, 2 * (radius + half_line));
    for (int k = 1; k <= 40; ++k) ASSERT_GT(gap((hit ? hit->share : 1) * static_cast<float>(k) / 40), -1e-4) << i;
    if (!hit) continue;
    ++hits;
    ASSERT_NEAR(gap(hit->share), 0, 1e-4) << i;
    ASSERT_LT(distance_to_line(mesh, hit->point, 0, 1), 1e-4) << i;
    const Vec3 on_line = hit->point + hit->normal * radius - lerp(from, to, hit->share);
    ASSERT_LT(std::hypot(on_line.x, on_line.y), 1e-4) << i;
  }
  EXPECT_GT(hits, 100);
}

TEST(MeshGeometry, NothingSlipsThroughAnEdgeOrACornerAtAnySpeed) {
  Random random(3);
  for (int i = 0; i < 300; ++i) {
    const Vec3 centre = point_within(random, i % 2 == 0 ? 1 : 5000);
    LevelMesh mesh;
    add_box(mesh, centre, {2, 3, 4}, i % 3 == 0 ? Quat() : Quat::from_axis_angle(point_within(random, 1), 1));
    const auto geometry = *make_geometry(mesh);
    for (const auto& [a, b, c] : mesh.triangles) {
      const Vec3 aim = lerp(mesh.vertices[a], mesh.vertices[c], random.chance(0.5) ? 0 : random.between(0, 1));
      for (const float times : {2.0F, 1e3F, 1e7F}) {
        ASSERT_TRUE(geometry->ray(centre, centre + (aim - centre) * times)) << i;
        ASSERT_TRUE(geometry->sweep(centre, centre + (aim - centre) * times, 0.001F, 0)) << i;
      }
    }
  }
}

TEST(MeshGeometry, WhatStartsInTouchCanLeaveButNotGoDeeper) {
  LevelMesh mesh;
  add_box(mesh, {0, 0, -1}, {20, 20, 2});
  const auto geometry = *make_geometry(mesh);
  EXPECT_FALSE(geometry->sweep({3, 0, 0.4F}, {3, 0, 2}, 0.5F, 0));
  EXPECT_FALSE(geometry->sweep({3, 0, 0.4F}, {4, 0, 0.4F}, 0.5F, 0));
  EXPECT_EQ(geometry->sweep({3, 0, 0.4F}, {3, 0, 0}, 0.5F, 0), (LevelHit{0, {3, 0, 0}, {0, 0, 1}}));
}

TEST(MeshGeometry, GivesTheHeightOfTheGroundWithinADepth) {
  LevelMesh mesh;
  add_ramp(mesh, {0, 0, 1}, {4, 2, 2});
  const auto geometry = *make_geometry(mesh);
  EXPECT_NEAR(geometry->ground_height({1, 0, 5}, 10).value_or(0), 1.5, 1e-6);
  EXPECT_FALSE(geometry->ground_height({1, 0, 5}, 3));
  EXPECT_FALSE(geometry->ground_height({3, 0, 5}, 10));
  EXPECT_FALSE(geometry->ray({NAN, 0, 5}, {0, 0, -5}));
}

TEST(MeshGeometry, BoxesAndRampsFaceOutward) {
  for (const auto add : {add_box, add_ramp}) {
    LevelMesh mesh;
    add(mesh, {}, {2, 3, 4}, {});
    for (const auto& [a, b, c] : mesh.triangles) {
      const Vec3 corner = mesh.vertices[a];
      EXPECT_GT(dot(cross(mesh.vertices[b] - corner, mesh.vertices[c] - corner), corner - Vec3{0.5F, 0, -1}), 0);
    }
  }
}

TEST(MeshGeometry, TakesManyTrianglesInOnePlace) {
  LevelMesh mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {}};
  mesh.triangles.assign(5000, {0, 1, 2});
  EXPECT_EQ((*make_geometry(mesh))->ground_height({0.2F, 0.2F, 1}, 2), 0);
}

TEST(MeshGeometry, RefusesABrokenMesh) {
  const auto why = [](const LevelMesh& mesh) { return make_geometry(mesh).error().message; };
  EXPECT_EQ(why({}), "the mesh has no triangle with an area");
  EXPECT_EQ(why({{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}}}), "the mesh has no triangle with an area");
  EXPECT_THAT(why({{{0, 0, 0}, {1, 0, 0}}, {{0, 1, 2}}}), ::testing::HasSubstr("names vertex 2"));
  EXPECT_THAT(why({{{0, 0, 0}, {1, NAN, 0}, {0, 1, 0}}, {{0, 1, 2}}}), ::testing::HasSubstr("vertex 1"));
}

}  // namespace
}  // namespace tidepool::testing
