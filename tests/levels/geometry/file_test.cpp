// Levels in game.toml, and OBJ files.
#include "server/config/check_report.hpp"
#include "tests/levels/geometry/yard.hpp"

namespace tidepool::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using namespace std::string_literals;

constexpr const char* kSquareCorners = "v 0 0 0\nv 10 0 0\nv 10 10 0\nv 0 10 0\n";

Result<GameConfig> load_obj(const std::string& obj, const std::string& keys = "axes = 'blender'") {
  return load_with_mesh("[levels.a]\nmesh = { file = 'm.obj', " + keys + " }", obj);
}

std::string refusal_of(const Result<GameConfig>& game) { return game ? "it loaded" : game.error().message; }

/// The area that faces up, and the area that faces down.
std::pair<float, float> areas_of(const Result<GameConfig>& game) {
  const LevelMesh& mesh = game->levels[0].mesh;
  std::pair<float, float> areas;
  for (const auto& [a, b, c] : mesh.triangles) {
    const float area = cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]).z / 2;
    (area > 0 ? areas.first : areas.second) += std::abs(area);
  }
  return areas;
}

TEST(LevelNames, OneThatLooksMisspeltGetsAWarning) {
  const auto warnings_with = [](const std::string& name) {
    return load_with_mesh("[levels.Island]\nboxes = [{ min = [0, 0, -1], max = [9, 9, 0] }]\n[levels." + name +
                              ".triggers.Sea]\nposition = [0, 0, 0]\nradius = 1\n",
                          "")
        ->warnings;
  };
  EXPECT_THAT(warnings_with("island"),
              ElementsAre(HasSubstr(R"(level "island" has no geometry (did you mean "Island"?))")));
  EXPECT_THAT(warnings_with("Island"), IsEmpty());
  EXPECT_THAT(warnings_with("Lobby"), IsEmpty());
}

TEST(ObjFile, LoadsAsToolsExportIt) {
  const std::string corners = kSquareCorners;
  for (const std::string& obj : {
           corners + "f 1 2 3 4",
           corners + "f -4 -3 -2\nv 5 5 5\nf -5 -3 -2\n",
           "f 1 2 3 4\n" + corners,
           corners + "vt 0 0\nvn 0 0 1\nf 1/1 2/1 3/1\nf 1//1 3//1 4/1/1\nl 1 2\nf 1 1 2\n",
           "\xef\xbb\xbf# Caf\xe9\r\nmtllib missing file.mtl\r\no Floor\r\nv 0 0 0\r\nv  1e1\t0 -0.0\r\nv +10. 10 "
           ".0\r\n"
           "v 0 1.0E+001 0\r\n\r\ng\r\nusemtl None\r\ns off\r\nf 1 2 3 4 \r\n"s,
           "v 0 0 0 1\nv 10 0 0 0.5 0.5 0.5\nv 10 10 0 # corner\nv 0 10 0\nusemtl C:\\maps\\\nf 1 2 \\\n 3 4\n"s,
           corners + "v 5 0 0\nf 1 5 2 3 4 1\n",
           corners + "f 1 2 3 4\n\0"s,
           corners + "f 1 2 3 4\0\r\n"s,
           corners + "f 1 2 3 4\r\n\0\0\0\x1a"s,
           corners + "f\nf 1\nf 1 2\nf 1 2 1 2\nf 3 3 3 3\nf 1 1 2 2 3 3 4 4\n",
       }) {
    const auto game = load_obj(obj);
    ASSERT_TRUE(game) << obj << game.error().message;
    EXPECT_EQ(areas_of(game), std::pair(100.0F, 0.0F)) << obj;
    EXPECT_THAT(game->warnings, IsEmpty());
  }
}

TEST(ObjFile, KeepsTheNotchOfAConcaveFace) {
  const std::string corners = "v 0 0 0\nv 9 0 0\nv 9 9 0\nv 6 9 0\nv 6 3 0\nv 3 3 0\nv 3 9 0\nv 0 9 0\nf";
  for (int first = 0; first < 8; ++first) {
    std::string obj = corners;
    for (int i = 0; i < 8; ++i) obj += " " + std::to_string((first + i) % 8 + 1);
    EXPECT_EQ(areas_of(load_obj(obj)), std::pair(63.0F, 0.0F)) << first;
  }
}

TEST(ObjFile, ASelfCrossingFaceLoadsAndStopsWhatHitsEitherHalf) {
  for (const std::string crossing :
       {"v 0 0 0\nv 0.06 0 0\nv 0.02 0 0.1\nv 0.04 0 0.1\n", "v 0 0 0\nv 0.06 0 0\nv 0 0 0.1\nv 0.06 0 0.1\n"}) {
    for (const char* face : {"f 5 6 7 8", "f 6 7 8 5", "f 7 8 5 6", "f 8 7 6 5"}) {
      const auto game = load_obj(kSquareCorners + crossing + "f 1 2 3 4\n" + face);
      ASSERT_TRUE(game) << game.error().message;
      EXPECT_EQ(areas_of(game), std::pair(100.0F, 0.0F));
      const auto geometry = *make_geometry(game->levels[0].mesh);
      for (const float z : {0.01F, 0.09F}) EXPECT_TRUE(geometry->ray({0.03F, -1, z}, {0.03F, 1, z})) << face << z;
      EXPECT_FALSE(geometry->ray({0.07F, -1, 0.05F}, {0.07F, 1, 0.05F}));
    }
  }
}

TEST(ObjFile, AConcaveFaceKeepsItsNotchThoughTwoCornersAreSwapped) {
  const std::string corners =
      "v 0 0 0\nv 9 0 0\nv 9 8.9 0\nv 9.1 9 0\nv 9.1 8.9 0\nv 8.9 9 0\nv 6 9 0\nv 6 3 0\nv 3 3 0\nv 3 9 0\nv 0 9 0\nf";
  for (int first = 0; first < 11; ++first) {
    std::string obj = corners;
    for (int i = 0; i < 11; ++i) obj += " " + std::to_string((first + i) % 11 + 1);
    const auto game = load_obj(obj);
    ASSERT_TRUE(game) << game.error().message;
    EXPECT_NEAR(areas_of(game).first, 63, 1) << first;
    EXPECT_EQ(areas_of(game).second, 0) << first;
    EXPECT_FALSE((*make_geometry(game->levels[0].mesh))->ground_height({4.5F, 6, 1}, 2)) << first;
  }
}

TEST(ObjFile, TakesAFaceWithHundredsOfCorners) {
  std::string obj, face = "f";
  for (int i = 0; i < 360; ++i) {
    const float angle = degrees(static_cast<float>(i));
    obj += "v " + std::to_string(10 * std::cos(angle)) + " " + std::to_string(10 * std::sin(angle)) + " 0\n";
    face += " " + std::to_string(i + 1);
  }
  EXPECT_NEAR(areas_of(load_obj(obj + face)).first, 314.14, 0.01);
}

TEST(ObjFile, IsRefusedWithItsLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> lines{
      {"v 1,5 0 0", R"(a coordinate is "1,5", expected a number with a decimal point)"},
      {"v 1 2x 3", R"(a coordinate is "2x")"},
      {"v 1 nan 3", R"(a coordinate is "nan")"},
      {"v 1 1e39 3", R"(a coordinate is "1e39")"},
      {"v 0 0 -1.#IND", R"(a coordinate is "-1.#IND")"},
      {"v 1 2", "the vertex has 2 numbers"},
      {"v 1 2 3 4", "the vertex's fourth number"},
      {"f 0 1 2", "the face names vertex 0"},
      {"f 1 2 5", "the face names vertex 5, but the file has only 4"},
      {"f 1 2 -5", "the face names vertex -5"},
      {"f 1 2 3.5", R"(a corner is "3.5")"},
      {"f 1 2 4294967299", R"(a corner is "4294967299")"},
      {"surf 0 1 0 1 1 2 3 4", "this is a free-form surface"},
      {"V 1 2 3", R"(the line starts with "V")"},
  };
  for (const auto& [line, cause] : lines) {
    EXPECT_THAT(refusal_of(load_obj(kSquareCorners + line + "\nf 1 2 3\n")), StartsWith("game/m.obj:5: " + cause));
  }
}

TEST(ObjFile, IsRefusedIfEmptyMissingOrNoObj) {
  EXPECT_EQ(refusal_of(load_obj("")), "game/m.obj: the file is empty");
  EXPECT_THAT(refusal_of(load_obj("# Blender\no Nothing\n")), StartsWith("game/m.obj: the mesh is empty"));
  EXPECT_THAT(refusal_of(load_obj(kSquareCorners)), StartsWith("game/m.obj: the mesh has no faces"));
  EXPECT_THAT(refusal_of(load_obj(kSquareCorners + "f 1 2 2"s)), HasSubstr("none of its faces has an area"));
  EXPECT_THAT(refusal_of(load_obj(kSquareCorners + "f 1 2 3\nf 1 3"s)), HasSubstr(":6: the file ends in the middle"));
  // As a crash leaves a file whose last blocks were never written.
  EXPECT_THAT(refusal_of(load_obj(kSquareCorners + "f 1 2 3\n"s + std::string(512, '\0'))), HasSubstr("a zero byte"));
  EXPECT_THAT(refusal_of(load_obj("Kaydara FBX Binary  \0\x1a\x01"s)), HasSubstr("a zero byte"));
  EXPECT_THAT(refusal_of(load_obj("version https://git-lfs.github.com/spec/v1\n")),
              StartsWith("game/m.obj:1: the line"));
  EXPECT_THAT(refusal_of(load_with_mesh("[levels.a]\nmesh = { file = 'x.obj', axes = 'unity' }")),
              StartsWith(R"(game/game.toml:2:17: cannot read "game/x.obj")"));
}

TEST(ObjFile, EachSpaceGivesTheSameFloorFacingUp) {
  // One metre up: the origin, 8 m forward, and 6 m to the left.
  const std::vector<std::pair<std::string, std::string>> spaces{
      {"axes = 'blender'", "v 0 0 1\nv 8 0 1\nv 0 6 1\nf 1 2 3"},
      {"axes = 'blender_y_up'", "v 0 1 0\nv 8 1 0\nv 0 1 -6\nf 1 2 3"},
      {"axes = 'unreal'", "v 0 0 100\nv 800 0 100\nv 0 -600 100\nf 1 3 2"},
      {"axes = 'unreal_y_up'", "v 0 100 0\nv 800 100 0\nv 0 100 -600\nf 1 2 3"},
      {"axes = 'unity'", "v 0 1 0\nv 0 1 8\nv -6 1 0\nf 1 3 2"},
      {"axes = 'unity_right_handed'", "v 0 1 0\nv 0 1 8\nv 6 1 0\nf 1 2 3"},
      {"axes = 'godot'", "v 0 1 0\nv 0 1 -8\nv -6 1 0\nf 1 2 3"},
      {"axes = 'godot', flip_faces = true, units = 'mm'", "v 0 1e3 0\nv 0 1e3 -8e3\nv -6e3 1e3 0\nf 1 3 2"},
      {"axes = { forward = '+y', right = '+x', up = '+z' }, units = 2, position = [0, 0, 1]",
       "v 0 0 0\nv 0 4 0\nv -3 0 0\nf 1 2 3"},
  };
  for (const auto& [keys, obj] : spaces) {
    const auto game = load_obj(obj, keys);
    EXPECT_THAT(game->levels[0].mesh.vertices,
                ::testing::UnorderedElementsAre(Vec3{0, 0, 1}, Vec3{8, 0, 1}, Vec3{0, 6, 1}))
        << keys;
    EXPECT_EQ(areas_of(game), std::pair(24.0F, 0.0F)) << keys;
  }
}

TEST(ObjFile, WrongUnitsOrAxesDoNotPassInSilence) {
  const std::string square = kSquareCorners + "f 1 2 3 4"s;
  EXPECT_THAT(refusal_of(load_obj("v 0 0 0\nv 5000 0 0\nv 0 5000 0\nf 1 2 3")),
              StartsWith("game/m.obj: the mesh reaches from [0, 0, 0] to [5000, 5000, 0] m"));
  EXPECT_THAT(load_obj(square, "axes = 'blender', units = 'cm'")->warnings, ElementsAre(HasSubstr("check its units")));
  EXPECT_THAT(load_obj(square, "axes = 'godot'")->warnings, ElementsAre(HasSubstr("little of the mesh faces up")));
  EXPECT_THAT(refusal_of(load_obj(square, "units = 'm'")), HasSubstr("mesh has no axes"));
  EXPECT_THAT(refusal_of(load_obj(square, "axes = 'unrael'")), HasSubstr(R"(did you mean "unreal")"));
  EXPECT_THAT(refusal_of(load_obj(square, "axes = { forward = '+x', right = '-x', up = '+z' }")),
              HasSubstr("one axis twice"));
}

TEST(LevelSection, BuildsBoxesAndRampsBesideAMesh) {
  const auto game = load_with_mesh(
      "[levels.b]\nasset = '/Game/Maps/B'\nsend_mesh = false\nmesh = { file = 'm.obj', axes = 'blender' }\n"
      "boxes = [{ position = [20, 0, 1], size = [8, 1, 2], yaw = 1.5708 }]\n"
      "ramps = [{ min = [30, 0, 0], max = [34, 2, 2] }]\n[levels.a]",
      kSquareCorners + "f 1 2 3 4"s);
  ASSERT_EQ(game->levels.size(), 2U);
  const auto geometry = *make_geometry(game->levels[0].mesh);
  EXPECT_EQ(geometry->ground_height({5, 5, 9}, 20), 0);
  EXPECT_EQ(geometry->ground_height({20, 3.5F, 9}, 20), 2);
  EXPECT_FALSE(geometry->ground_height({23, 0, 9}, 20));
  EXPECT_EQ(geometry->ground_height({33, 1, 9}, 20), 1.5F);
  std::string report = detail::check_report(*game);
  std::erase_if(report, [](char letter) { return letter == ' ' || letter == '\n'; });
  EXPECT_THAT(report, HasSubstr(R"("levels":[{"name":"b","asset":"/Game/Maps/B","vertices":18,"triangles":22,)"));
  EXPECT_THAT(report, HasSubstr(R"("max":[34,10,2]},"send_mesh":false)"));
}

TEST(LevelSection, RefusesABadSolidWhereItIs) {
  const auto why = [](const std::string& box) {
    return refusal_of(load_with_mesh("[levels.a]\nboxes = [{ " + box + " }]"));
  };
  EXPECT_THAT(why("size = [1, 0, 1], position = [0, 0, 0]"), StartsWith("game/game.toml:2:23: "));
  EXPECT_THAT(why("size = [1, 1, 1]"), HasSubstr("has no position"));
  EXPECT_THAT(why("min = [0, 0, 0], max = [1, 1, 0]"), HasSubstr("max is not above min"));
  EXPECT_THAT(why("min = [0, 0, 0], size = [1, 1, 1]"), HasSubstr("size is given with min or max"));
  EXPECT_THAT(why("min = [0, 0, 0], max = [1, 1, 1], yaw = 90"), HasSubstr("yaw is 90, expected radians"));
  EXPECT_THAT(why("min = [0, 0, 0], max = [1, 1, 1e9]"), HasSubstr("too large or far"));
  EXPECT_THAT(why("postion = [0, 0, 0]"), HasSubstr(R"(did you mean "position")"));
}

}  // namespace
}  // namespace tidepool::testing
