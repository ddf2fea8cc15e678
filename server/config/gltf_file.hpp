// Reads the scene of a glTF file as nodes with triangles.
#pragma once

#include "server/config/load_error.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// A node, with its parents' transforms applied to all that it has.
struct LevelNode {
  std::string name{};
  std::optional<std::size_t> parent{};  ///< Always an earlier node.
  Vec3 position{};
  std::array<Vec3, 3> axes{};  ///< Where its X, Y and Z point, as long as its scale.
  float yaw = 0;               ///< Of its forward axis, once it is in the world's axes.
  LevelMesh mesh{};            ///< Its own, without its children's.
};

struct GltfScene {
  std::vector<LevelNode> nodes{};
  std::string generator{};  ///< The program that wrote the file.
};

/// Returns the file's default scene, in its own units and axes. Throws a `LoadError` at the first mistake.
GltfScene read_gltf(const std::string& path, const FileReader& read, const FileLocation& named_at);

/// Adds one mesh's triangles to another.
void append_mesh(LevelMesh& into, const LevelMesh& more);

}  // namespace tidepool::detail
