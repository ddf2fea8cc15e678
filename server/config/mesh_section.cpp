#include "server/config/mesh_section.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "server/config/file_limits.hpp"
#include "server/config/obj_file.hpp"
#include "server/config/text_file.hpp"
#include "tidepool/engines.hpp"

namespace tidepool::detail {
namespace {

template <class T, std::size_t N>
using NamedChoices = std::array<std::pair<std::string_view, T>, N>;

constexpr EngineSpace kBlenderYUp{1, {1, 0, 0}, {0, 0, 1}, {0, 1, 0}};
/// An exporter may turn its engine's axes into the right-handed ones, with Y up, that OBJ files mostly have.
constexpr NamedChoices<EngineSpace, 7> kMeshSpaces{{
    {"unreal", kUnreal},
    {"unity", kUnity},
    {"godot", kGodot},
    {"blender", {}},
    {"unreal_y_up", {100, {1, 0, 0}, {0, 0, 1}, {0, 1, 0}}},
    {"unity_right_handed", {1, {0, 0, 1}, {-1, 0, 0}, {0, 1, 0}}},
    {"blender_y_up", kBlenderYUp},
}};
constexpr NamedChoices<EngineSpace, 3> kGltfSpaces{{{"blender_y_up", kBlenderYUp}, {"godot", kGodot}, {"blender", {}}}};
constexpr NamedChoices<float, 5> kMeshUnitsPerMetre{
    {{"m", 1.0F}, {"cm", 100.0F}, {"mm", 1000.0F}, {"in", 1 / 0.0254F}, {"ft", 1 / 0.3048F}}};
constexpr NamedChoices<Vec3, 6> kMeshAxes{{{"+x", {1, 0, 0}},
                                           {"-x", {-1, 0, 0}},
                                           {"+y", {0, 1, 0}},
                                           {"-y", {0, -1, 0}},
                                           {"+z", {0, 0, 1}},
                                           {"-z", {0, 0, -1}}}};

template <class T, std::size_t N>
T read_named(const Setting& setting, const NamedChoices<T, N>& choices) {
  WordList names;
  for (const auto& choice : choices) names.push_back(choice.first);
  return choices[setting.choice(names)].second;
}

EngineSpace read_obj_axes(const Setting& section) {
  const Setting& axes = section.require("axes", R"("blender_y_up")");
  EngineSpace space;
  if (axes.is(Setting::Shape::table)) {
    axes.allow({"forward", "right", "up"});
    space.forward = read_named(axes.require("forward", R"("+x")"), kMeshAxes);
    space.right = read_named(axes.require("right", R"("+z")"), kMeshAxes);
    space.up = read_named(axes.require("up", R"("+y")"), kMeshAxes);
    if (space.hand() == 0) refuse(axes.place, "axes names one axis twice, expected each of x, y and z once");
    (void)section.require("units", R"("m")");
  } else {
    space = read_named(axes, kMeshSpaces);
  }
  return space;
}

/// glTF fixes its units and its up, so there is only the choice of what is forward. A level from Godot must lie as a
/// client in Godot draws it.
EngineSpace read_gltf_axes(const Setting& section, const GltfScene& scene) {
  if (const Setting* axes = section.find("axes")) return read_named(*axes, kGltfSpaces);
  return scene.generator.starts_with("Godot Engine") ? kGodot : kBlenderYUp;
}

EngineSpace with_units(const Setting& section, EngineSpace space) {
  if (const Setting* units = section.find("units")) {
    space.units_per_metre = std::holds_alternative<std::string>(units->value)
                                ? read_named(*units, kMeshUnitsPerMetre)
                                : static_cast<float>(1 / units->real(1e-6, 1e6));
  }
  return space;
}

float longest_side(const Bounds& box) {
  const Vec3 size = box.max - box.min;
  return std::max({size.x, size.y, size.z});
}

std::string span_text(const Bounds& box) {
  const auto point = [](Vec3 at) { return "[" + number(at.x) + ", " + number(at.y) + ", " + number(at.z) + "]"; };
  return "from " + point(box.min) + " to " + point(box.max);
}

/// Catches wrong units or axes, which would otherwise load without error as a level that makes no sense.
void check_placement(const std::string& path, const LevelMesh& mesh, GameConfig& game) {
  const Bounds& world = game.manifest.bounds;
  const Bounds box = box_around(mesh);
  const Vec3 over = box.max - world.max, under = world.min - box.min;
  const Vec3 before = world.min - box.max, behind = box.min - world.max;
  const float beyond = std::max({over.x, over.y, over.z, under.x, under.y, under.z});
  // The bounds limit actors' centres, so a floor may lie a little under them.
  const float apart = std::max({before.x, before.y, before.z, behind.x, behind.y, behind.z});
  const std::string facts = "the mesh reaches " + span_text(box) + " m, and the world's bounds " + span_text(world);
  if (!(beyond <= longest_side(world)) || apart > longest_side(world) / 10) {
    refuse({path}, facts + ": check its units and axes, or widen the bounds");
  }
  const bool tiny = longest_side(box) < std::min(longest_side(world) / 50, 5.0F);
  if (tiny || beyond > longest_side(world) / 10) {
    game.warnings.push_back(printable(path) + ": " + facts + ": check its units and axes");
  }
}

void check_facing(const std::string& path, const LevelMesh& mesh, GameConfig& game) {
  double up = 0, down = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    const float area = cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]).z;
    (area > 0 ? up : down) += std::abs(area);
  }
  if (up > down / 2) return;
  game.warnings.push_back(
      printable(path) +
      ": little of the mesh faces up, and AI walk only on what does: check its axes, or set flip_faces");
}

/// `axes` are a node's, in the world. One whose forward points up or down takes its yaw from its right.
float yaw_of_axes(const std::array<Vec3, 3>& axes, const EngineSpace& space) {
  const auto along = [&](Vec3 way) { return normalized(axes[0] * way.x + axes[1] * way.y + axes[2] * way.z); };
  Vec3 forward = along(space.forward);
  if (length(flat(forward)) < 1e-3F) forward = cross({0, 0, 1}, along(space.right));
  return exact::atan2(forward.y, forward.x);
}

}  // namespace

void check_mesh(const std::string& path, const LevelMesh& mesh, GameConfig& game) {
  check_placement(path, mesh, game);
  check_facing(path, mesh, game);
}

Bounds box_around(const LevelMesh& mesh) {
  Bounds box{mesh.vertices[0], mesh.vertices[0]};
  for (const Vec3 vertex : mesh.vertices) box = {least_of(box.min, vertex), greatest_of(box.max, vertex)};
  return box;
}

void read_mesh(const Setting& section, const FileReader& read, LevelConfig& level, GameConfig& game,
               LevelScenes& scenes) {
  if (!section.is(Setting::Shape::table))
    section.refuse_value(R"(a table, such as { file = "yard.glb" } or { file = "yard.obj", axes = "blender_y_up" })");
  section.allow({"file", "axes", "units", "position", "flip_faces"});
  const Setting& file = section.require("file", R"("yard.obj")");
  const std::string path = file.path("the path of a glTF or OBJ file");
  const bool is_gltf = folded(path).ends_with(".gltf") || folded(path).ends_with(".glb");
  GltfScene scene = is_gltf ? read_gltf(path, read, file.place) : GltfScene();
  const EngineSpace space = with_units(section, is_gltf ? read_gltf_axes(section, scene) : read_obj_axes(section));
  const Setting* position = section.find("position");
  const Vec3 offset = position != nullptr ? position->vector() : Vec3{};
  const Setting* flip = section.find("flip_faces");
  // Mirroring the axes reverses the winding of every face.
  const bool reverse = (space.hand() < 0) != (flip != nullptr && flip->flag());

  const auto to_world = [&](LevelMesh& mesh) {
    for (Vec3& vertex : mesh.vertices) vertex = space.position_from_engine(vertex) + offset;
    if (!reverse) return;
    for (auto& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
  };

  if (!is_gltf) {
    level.mesh = read_obj(path, read_ascii(path, read, kMaxObjBytes, file.place));
    to_world(level.mesh);
    check_mesh(path, level.mesh, game);
    return;
  }
  for (LevelNode& node : scene.nodes) {
    to_world(node.mesh);
    node.position = space.position_from_engine(node.position) + offset;
    for (Vec3& axis : node.axes) axis = space.position_from_engine(axis);
    node.yaw = yaw_of_axes(node.axes, space);
  }
  scenes.add(level.name, path, std::move(scene.nodes));
}

}  // namespace tidepool::detail
