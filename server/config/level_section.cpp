#include "server/config/level_section.hpp"

#include <algorithm>

#include "common/base/wording.hpp"
#include "server/config/mesh_section.hpp"
#include "server/config/module_sections.hpp"
#include "server/config/report_json.hpp"

namespace tidepool::detail {
namespace {

Quat read_solid_rotation(const Setting& solid) {
  const Setting* rotation = solid.find("rotation");
  const Setting* yaw = solid.find("yaw");
  solid.exclude("rotation", {"yaw"});
  const auto check = [](const Setting& angle) {
    if (std::abs(angle.real()) > 2 * kPi + 0.01)
      angle.refuse_value("radians, from -6.29 to 6.29: a quarter turn is 1.5708");
  };
  if (yaw != nullptr) {
    check(*yaw);
    return Quat::from_yaw(yaw->single());
  }
  if (rotation == nullptr) return {};
  std::ranges::for_each(rotation->children, check);
  return rotation->rotation();
}

LevelConfig read_level(const Setting& section, const FileReader& read, GameConfig& game, LevelScenes& scenes) {
  WordList keys{"asset", "mesh", "boxes", "ramps", "send_mesh", "navigation"};
  std::ranges::copy(module_level_keys(), std::back_inserter(keys));
  section.allow(keys);
  section.check(check_name(section.key));
  LevelConfig level{.name = section.key, .origin = FileLocation{section.key_place.file, section.key_place.line}.text()};
  if (const auto* asset = section.find("asset")) level.asset = asset->asset();
  if (const auto* send = section.find("send_mesh")) level.send_mesh = send->flag();
  if (const auto* mesh = section.find("mesh")) read_mesh(*mesh, read, level, game, scenes);
  if (const auto* boxes = section.find("boxes")) read_solids(*boxes, add_box, level.mesh);
  if (const auto* ramps = section.find("ramps")) read_solids(*ramps, add_ramp, level.mesh);
  if (const auto* navigation = section.find("navigation")) level.navigation = read_navigation(*navigation);
  return level;
}

}  // namespace

std::pair<Vec3, Vec3> read_solid_extent(const Setting& solid) {
  if (solid.find("min") == nullptr && solid.find("max") == nullptr) {
    const Setting& size = solid.require("size", "[4, 1, 2]");
    const Vec3 sides = size.vector();
    for (const Setting& side : size.children) {
      if (side.single() <= 0) side.refuse_value("more than 0");
    }
    return {solid.require("position", "[0, 0, 1]").vector(), sides};
  }
  for (const char* alternative : {"position", "size"}) {
    const Setting* given = solid.find(alternative);
    if (given != nullptr)
      refuse(given->key_place, given->key + " is given with min or max, expected position and size, or min and max");
  }
  const Vec3 min = solid.require("min", "[-2, 0, 0]").vector();
  const Setting& max = solid.require("max", "[2, 1, 2]");
  const Vec3 size = max.vector() - min;
  if (std::min({size.x, size.y, size.z}) <= 0) refuse(max.place, "max is not above min, expected more along each axis");
  return {min + size * 0.5F, size};
}

void read_solids(const Setting& list, void (*add)(LevelMesh&, Vec3, Vec3, Quat), LevelMesh& mesh) {
  const std::string example = "{ position = [0, 0, 1], size = [4, 1, 2] }";
  for (const Setting& solid : list.items("a list, such as [" + example + "]")) {
    if (!solid.is(Setting::Shape::table)) solid.refuse_value("a table, such as " + example);
    solid.allow({"position", "size", "min", "max", "yaw", "rotation"});
    const auto [centre, size] = read_solid_extent(solid);
    if (!(length(centre) + length(size) / 2 <= LevelMesh::kMaxCoordinate)) {
      refuse(solid.place, solid.key + " is too large or far, expected all of it within " +
                              number(LevelMesh::kMaxCoordinate) + " m of the origin");
    }
    add(mesh, centre, size, read_solid_rotation(solid));
  }
}

void read_levels(const Setting& section, const FileReader& read, GameConfig& game, LevelScenes& scenes) {
  section.limit(LevelConfig::kMaxLevels, "levels");
  for (const Setting& entry : section.entries()) game.levels.push_back(read_level(entry, read, game, scenes));
}

void warn_of_misspelt_levels(GameConfig& game) {
  WordList built;
  for (const LevelConfig& level : game.levels) {
    if (!level.mesh.triangles.empty()) built.emplace_back(level.name);
  }
  for (const LevelConfig& level : game.levels) {
    const std::string hint = level.mesh.triangles.empty() && level.asset.empty() ? suggestion(level.name, built) : "";
    if (!hint.empty())
      game.warnings.push_back(level.origin + ": level " + quote(level.name) + " has no geometry" + hint);
  }
}

void describe_levels(const GameConfig& game, Json& report) {
  Json& all = report["levels"] = Json::array();
  for (const LevelConfig& level : game.levels) {
    Json extent;
    if (!level.mesh.vertices.empty()) {
      const auto [min, max] = box_around(level.mesh);
      extent = {{"min", brief(min)}, {"max", brief(max)}};
    }
    all.push_back({{"name", level.name},
                   {"asset", level.asset},
                   {"vertices", level.mesh.vertices.size()},
                   {"triangles", level.mesh.triangles.size()},
                   {"extent", std::move(extent)},
                   {"send_mesh", level.send_mesh},
                   {"navigation", describe_navigation(level.navigation)}});
  }
}

}  // namespace tidepool::detail
