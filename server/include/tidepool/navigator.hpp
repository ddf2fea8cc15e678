// How AI find their way through a level.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "tidepool/math.hpp"
#include "tidepool/random.hpp"

namespace tidepool {

/// Lengths are metres. docs/navigation.md has the range of each.
struct NavigationConfig {
  bool enabled = true;  ///< False builds no navmesh, as for a level that no AI walks in.

  float agent_radius = 0.4F;  ///< Kept from walls and drops.
  float agent_height = 1.8F;  ///< Of the lowest ceiling to pass under.
  float max_climb = 0.4F;     ///< Of a step, up or down.
  float max_slope = 0.8F;     ///< Radians.
  float cell_size = 0.2F;     ///< Smaller cells find narrower gaps, and take longer to load.
  float cell_height = 0.1F;

  /// The `PathFound::work` that all AI may spend in a tick. It holds for a game's own navigator too.
  std::uint32_t search_budget = 4000;
  std::uint32_t search_limit = 4096;  ///< The most polygons that one search looks at.
};

/// A place where an AI can stand.
struct NavPoint {
  Vec3 position{};           ///< Of its feet.
  std::uint64_t region = 0;  ///< Means what its navigator likes, which gets it back and need not search again.
};

/// An upright box that AI can walk through only while it is open, as where a door shuts.
struct NavGate {
  Vec3 centre{};
  Vec3 size{};
  float yaw = 0;  ///< Radians.
};

enum class PathEnd : std::uint8_t {
  goal,     ///< The last corner is the goal.
  partway,  ///< There was no room for more corners, or the search gave up. Ask again from the last.
  no_way,   ///< The goal cannot be reached.
};

struct PathFound {
  PathEnd end = PathEnd::no_way;
  std::size_t corners = 0;  ///< How many were written.
  std::uint32_t work = 1;   ///< What it cost, in polygons or cells looked at. Never time, or a seed would not repeat.
};

/// A game may replace it with its own. It is called only on the world's thread, and must give the same answers to the
/// same calls. Each `NavPoint` that it is given is one that it gave.
class Navigator {
 public:
  virtual ~Navigator() = default;

  /// The nearest place to stand, if there is one within `reach` metres of `point` along each axis.
  [[nodiscard]] virtual std::optional<NavPoint> locate(Vec3 point, float reach) = 0;
  /// Writes the corners of a way, without its start. From each, `walk` must get to the next.
  [[nodiscard]] virtual PathFound find_path(const NavPoint& from, const NavPoint& to, std::span<Vec3> corners) = 0;
  /// Where a step toward a point ends: on the ground, and slid along what is in the way. The point's height is ignored.
  /// It is called for each walking AI in each tick. From a place that has been shut, it starts at the nearest open one.
  [[nodiscard]] virtual NavPoint walk(const NavPoint& from, Vec3 toward) = 0;
  /// A place that can be reached from `centre` and is within `radius` of it, seen from above; at worst `centre` itself.
  [[nodiscard]] virtual NavPoint random_point(const NavPoint& centre, float radius, Random& random) = 0;
  /// Opens or shuts one of `LevelConfig::gates`. Each is open until it is shut.
  virtual void set_gate(std::size_t /*index*/, bool /*open*/) {}
  /// A number that changes whenever the places to stand do. Every AI then checks its place, and searches again.
  [[nodiscard]] virtual std::uint32_t revision() const { return 0; }
  /// A navigator like this unused one, for another match on another thread. It may share what neither changes. Null has
  /// each match build its own.
  [[nodiscard]] virtual std::shared_ptr<Navigator> clone() const { return nullptr; }
};

}  // namespace tidepool
