// Checks a game's movers, and declares what they need of the manifest and of their levels.
#include "common/base/checks.hpp"
#include "common/base/ticks.hpp"
#include "common/base/wording.hpp"
#include "gameplay/movers/mover_system.hpp"

namespace tidepool::detail {
namespace {

constexpr double kMaxMoverSeconds = 3600;
constexpr const char* kMoverPoolOrigin = "the game's movers";

Bounds box_of(const LevelMesh& mesh) {
  Bounds box{{1e30F, 1e30F, 1e30F}, {-1e30F, -1e30F, -1e30F}};
  for (const Vec3 vertex : mesh.vertices) box = {least_of(box.min, vertex), greatest_of(box.max, vertex)};
  return box;
}

MaybeError check_stops(const MoverConfig& mover, const Manifest& manifest) {
  if (auto error = at_most("stops", mover.stops.size(), MoverConfig::kMaxStops)) return error;
  for (std::size_t stop = 0; stop <= mover.stops.size(); ++stop) {
    const MoverPose pose = pose_of_stop(mover, stop);
    const std::string which = stop == 0 ? "its position" : "stop " + std::to_string(stop);
    if (clamp_to(pose.position, manifest.bounds) != pose.position)
      return DeclarationError{"", which + " is outside the world's bounds"};
    if (auto error = within("the yaw of " + which, pose.yaw, -1000, 1000)) return error;
    if (stop == 0) continue;
    const std::string& name = mover.stops[stop - 1].name;
    if (!name.empty() && (name == "start" || number_of(mover.stops, name) != stop))
      return DeclarationError{"", "it has two stops named " + quote(name) + ", counting its start"};
    const Tick ticks = ticks_between(mover, pose_of_stop(mover, 0), pose, manifest.tick_rate);
    if (static_cast<double>(ticks) > kMaxMoverSeconds * manifest.tick_rate)
      return DeclarationError{"", which + " is over an hour away: raise speed or turn_speed"};
  }
  return {};
}

MaybeError check_mover(const MoverConfig& mover, const GameConfig& game) {
  if (auto error = check_name(mover.name)) return error;
  const LevelConfig* level = numbered(game.levels, number_of(game.levels, mover.level));
  if (level == nullptr)
    return expected("level", quote(mover.level) + suggestion(mover.level, names_of(game.levels)),
                    "the name of a level");
  if (!level->geometry) return DeclarationError{"", "its level has no geometry: give that a mesh or boxes"};
  const auto is_twin = [&](const MoverConfig& other) { return other.name == mover.name && other.level == mover.level; };
  if (std::ranges::count_if(game.movers, is_twin) > 1) return DeclarationError{"", "it is declared twice"};
  if (auto error = at_most("movers in its level", level->shapes.size(), MoverConfig::kMaxMovers)) return error;
  if (const auto shape = MoverShape::make(mover.mesh); !shape) return DeclarationError{"", shape.error().message};
  if (auto error = within("speed", mover.speed, 0.001, 1000)) return error;
  if (auto error = within("turn_speed", mover.turn_speed, 0.001, 30)) return error;
  if (auto error = within("wait", mover.wait, 0, kMaxMoverSeconds)) return error;
  if (auto error = within("spin", mover.spin, -30, 30)) return error;
  return check_stops(mover, game.manifest);
}

PoolDesc mover_pool(std::uint32_t size) {
  const auto whole = [](const char* name, double max) {
    FieldDesc field = FieldDesc::of(name, FieldType::integer);
    field.min = 0;
    field.max = max;
    return field;
  };
  const auto unrounded = [](const char* name, FieldType type) {
    FieldDesc field = FieldDesc::of(name, type);
    field.min = -LevelMesh::kMaxCoordinate;
    field.max = LevelMesh::kMaxCoordinate;
    field.precision = 0;
    return field;
  };
  const auto text = [](const char* name, FieldType type, std::size_t bytes) {
    FieldDesc field = FieldDesc::of(name, type);
    field.max_length = static_cast<std::uint32_t>(bytes);
    return field;
  };
  return {{.size = size, .max = size, .visibility = Visibility::always, .priority = Priority::high},
          std::string(kMoverPoolName),
          {text("name", FieldType::string, limits::kMaxNameLength), whole("shape", MoverConfig::kMaxMovers - 1),
           unrounded("spin", FieldType::real), text("legs", FieldType::bytes, MoverPath::kMaxLegs * sizeof(MoverLeg)),
           whole("revision", 255)},
          kMoverPoolOrigin,
          {{{.max = 4 * MoverConfig::kMaxStops + 1},
            "keys",
            {whole("tick", std::numeric_limits<int>::max()), unrounded("position", FieldType::vector),
             unrounded("yaw", FieldType::real)}}}};
}

}  // namespace

MoverPose pose_of_stop(const MoverConfig& config, std::size_t stop) {
  if (stop == 0) return {config.position, config.yaw};
  return {config.position + config.stops[stop - 1].offset, config.yaw + config.stops[stop - 1].yaw};
}

Tick ticks_between(const MoverConfig& config, const MoverPose& from, const MoverPose& to, int tick_rate) {
  return whole_ticks(
      std::max(length(to.position - from.position) / config.speed, std::abs(to.yaw - from.yaw) / config.turn_speed),
      tick_rate);
}

std::size_t gate_count(const MoverConfig& config, const LevelConfig& level) {
  const auto [min, max] = box_of(config.mesh);
  return max.z - min.z > level.navigation.max_climb ? std::min(config.stops.size(), MoverConfig::kMaxStops) + 1 : 0;
}

void add_mover_shapes(LevelConfig& level, const GameConfig& game) {
  level.shapes.clear();
  level.gates.clear();
  for (const MoverConfig& mover : game.movers) {
    if (mover.level != level.name) continue;
    level.shapes.push_back(mover.mesh);
    const auto [min, max] = box_of(mover.mesh);
    for (std::size_t stop = 0; stop < gate_count(mover, level); ++stop) {
      const MoverFrame frame(pose_of_stop(mover, stop));
      level.gates.push_back({frame.to_world((min + max) / 2), max - min, frame.pose.yaw});
    }
  }
}

Result<void> resolve_movers(GameConfig& game) {
  std::size_t most = 0;
  for (const MoverConfig& mover : game.movers) {
    if (const MaybeError error = check_mover(mover, game)) {
      return Error{ErrorCode::bad_declaration, (mover.origin.text.empty() ? "" : mover.origin.text + ": ") + "mover " +
                                                   quote(mover.name) + ": " + error->message};
    }
    most = std::max(most, game.levels[number_of(game.levels, mover.level) - 1].shapes.size());
  }
  if (most == 0) return {};
  if (const PoolDesc* own = game.manifest.find_pool(kMoverPoolName); own == nullptr) {
    game.manifest.pools.push_back(mover_pool(static_cast<std::uint32_t>(most)));
  } else if (own->origin != kMoverPoolOrigin) {
    return Error{ErrorCode::bad_declaration, (own->origin.empty() ? "" : own->origin + ": ") +
                                                 R"(a game with movers gets a pool "Mover" for them: rename this one)"};
  }
  game.manifest.sections["movers"];
  return {};
}

}  // namespace tidepool::detail
