// The OBJ parser takes a bad number for zero and passes over what it does not know, so a file is checked first.
#pragma once

#include <string>
#include <string_view>

namespace tidepool::detail {

/// `text` is as `read_ascii` gives it. Gives only its vertices and faces, each on one line, with sound numbers and
/// indices. Throws a `Refusal` at the first fault.
std::string check_obj(std::string_view file, std::string_view text);

}  // namespace tidepool::detail
