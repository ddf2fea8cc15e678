// Standard output, for programs whose answer goes there.
#pragma once

#include <iostream>

#include "tidepool/result.hpp"

namespace tidepool::detail {

inline Result<void> print(const std::string& text) {
  if (std::cout << text << std::flush) return {};
  return Error{ErrorCode::not_connected, "cannot write to standard output"};
}

}  // namespace tidepool::detail
