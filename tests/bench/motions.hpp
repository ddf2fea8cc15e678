// Traces of other kinds of motion, at any size, to show that the codec is not tuned to the yardstick's five alone.
#pragma once

#include <string>
#include <vector>

#include "tidepool/result.hpp"

namespace tidepool::bench {

struct MotionTrace {
  std::string motion = "shooter";  ///< One of `motion_names`.
  std::uint32_t clients = 16;
  std::uint32_t movers = 1000;  ///< Besides the clients' own actors, which move in the same way.
  std::uint32_t idlers = 0;
  std::uint32_t ticks = 240;  ///< The first quarter of them is the warm-up.
  float half_extent = 100;
  float view_radius = 0;
  std::uint64_t seed = 1;
};

[[nodiscard]] std::vector<std::string> motion_names();
/// Fails with `invalid_argument` for an unknown motion, or `bad_file`.
Result<void> write_trace(const MotionTrace& trace, const std::string& path);

}  // namespace tidepool::bench
