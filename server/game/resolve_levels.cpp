#include "server/game/resolve_levels.hpp"

#include "common/protocol/control.hpp"
#include "common/schema/validate.hpp"
#include "tidepool/modules.hpp"

namespace tidepool::detail {
namespace {

Result<void> build_geometry(LevelConfig& level) {
  if (level.mesh == LevelMesh{}) return {};
  auto geometry = make_geometry(level.mesh);
  if (!geometry) return Error{ErrorCode::bad_declaration, geometry.error().message};
  level.geometry = *std::move(geometry);
  return {};
}

Result<void> resolve_level(LevelConfig& level, GameConfig& game, Rules& rules, std::span<const LevelConfig> built) {
  MaybeError error = check_name(level.name);
  if (!error) error = check_asset(level.asset);
  if (error) return Error{ErrorCode::bad_declaration, error->message};
  level.digest = digest_of(level);
  Result<void> result = level.geometry ? Result<void>() : rules.prepare_level(level);
  const auto twin = std::ranges::find(built, level.digest, &LevelConfig::digest);
  if (twin != built.end() && twin->mesh == level.mesh) {
    if (!level.geometry) level.geometry = twin->geometry;
    if (!level.navigator && twin->navigator) level.navigator = twin->navigator->clone();
  }
  if (result && !level.geometry) result = build_geometry(level);
  if (result) result = resolve_level_for_modules(level, game);
  std::size_t bytes = level.send_mesh ? mesh_bytes(level.mesh) : 0;
  for (const LevelMesh& shape : level.shapes) bytes += mesh_bytes(shape);
  if (result && bytes > kMaxMeshBytes) {
    return Error{ErrorCode::limit_reached, "its mesh takes " + std::to_string(bytes) +
                                               " bytes, and clients can be sent " + std::to_string(kMaxMeshBytes) +
                                               ": simplify it, or set send_mesh = false"};
  }
  if (const auto many = at_most("shapes", level.shapes.size(), kMaxShapes); result && many)
    return Error{ErrorCode::limit_reached, many->message};
  return result;
}

}  // namespace

std::uint64_t digest_of(const LevelConfig& level) {
  if (level.digest != 0) return level.digest;
  const auto text_of = [](const auto& values) {
    return std::string_view(reinterpret_cast<const char*>(values.data()), values.size() * sizeof values[0]);
  };
  const NavigationConfig& walk = level.navigation;
  const std::array sizes{walk.agent_radius, walk.agent_height, walk.max_climb,
                         walk.max_slope,    walk.cell_size,    walk.cell_height};
  const std::array<std::uint32_t, 4> counts{walk.enabled ? 1U : 0U, walk.search_budget, walk.search_limit,
                                            level.send_mesh ? 1U : 0U};
  std::uint64_t digest = 0;
  for (const std::string_view piece : {text_of(level.name), text_of(level.asset), text_of(level.mesh.vertices),
                                       text_of(level.mesh.triangles), text_of(sizes), text_of(counts)})
    digest = digest * 31 + std::hash<std::string_view>()(piece);
  return digest | 1;
}

Result<void> resolve_levels(GameConfig& game, Rules& rules, std::span<const LevelConfig> built) {
  if (auto error = at_most("levels", game.levels.size(), LevelConfig::kMaxLevels))
    return Error{ErrorCode::bad_declaration, error->message};
  if (auto name = repeated(game.levels, &LevelConfig::name)) {
    return Error{ErrorCode::bad_declaration, "level " + quote(*name) + " is declared twice"};
  }
  for (LevelConfig& level : game.levels) {
    const auto result = resolve_level(level, game, rules, built);
    if (result) continue;
    return Error{result.error().code, (level.origin.empty() ? "" : level.origin + ": ") + "level " + quote(level.name) +
                                          ": " + result.error().message};
  }
  return {};
}

}  // namespace tidepool::detail
