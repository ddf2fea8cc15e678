// Reads a trace from disk one tick at a time.
#pragma once

#include <fstream>

#include "tests/bench/yardstick/trace.hpp"
#include "tidepool/result.hpp"

namespace tidepool::bench {

using Records = std::vector<yardstick::Record>;

class TraceStream {
 public:
  /// Fails with `bad_file`.
  static Result<TraceStream> open(const std::string& path);

  [[nodiscard]] const yardstick::Header& header() const { return header_; }
  /// Fails with `bad_file` if the trace is cut short, or a record is not one that it may hold.
  Result<Records> next_tick();

 private:
  std::string path_;
  std::ifstream file_;
  yardstick::Header header_{};
};

}  // namespace tidepool::bench
