// The OBJ parser takes a bad number for zero and passes over what it does not know, so a file is checked first.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tidepool::detail {

struct CheckedObj {
  static constexpr std::size_t kMaxCorners = 1024;  ///< Of one face.

  std::string text{};  ///< Only vertices and faces, each on one line, with sound numbers and indices.
  std::vector<std::size_t> face_lines{};  ///< Where each face was in the file.
};

/// `text` is as `read_text` gives it. Throws a `Refusal` at the first fault.
CheckedObj check_obj(std::string_view file, std::string_view text);

}  // namespace tidepool::detail
