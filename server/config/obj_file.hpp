// Reads Wavefront OBJ files. OBJ libraries take a bad number for zero and skip unknown lines; this names each mistake.
#pragma once

#include <string_view>

#include "tidepool/geometry.hpp"

namespace tidepool::detail {

/// The faces of a file as triangles, in its own units and axes, with only the vertices that they use. `text` is as
/// `read_ascii` gives it. Throws a `Refusal` at the first fault.
LevelMesh read_obj(std::string_view file, std::string_view text);

}  // namespace tidepool::detail
