// Reads Wavefront OBJ files. OBJ libraries take a bad number for zero and skip unknown lines; this names each mistake.
#pragma once

#include <string_view>

#include "tidepool/geometry.hpp"

namespace tidepool::detail {

/// Returns a file's faces as triangles, in its own units and axes, with only the vertices that they use. `text` comes
/// from `read_ascii`. Throws a `LoadError` at the first mistake.
LevelMesh read_obj(std::string_view file, std::string_view text);

}  // namespace tidepool::detail
