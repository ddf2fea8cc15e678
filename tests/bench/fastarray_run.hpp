// The model of a plain FastArray, run as the program that it is.
#pragma once

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace tidepool::bench {

/// Its bytes for each client and tick of the trace. Zero if it fails.
inline double fastarray_bytes(const std::string& trace) {
  std::FILE* program = popen(("'" TIDEPOOL_FASTARRAY "' '" + trace + "'").c_str(), "r");
  if (program == nullptr) return 0;
  std::array<char, 256> json{};
  const std::string line(json.data(), std::fread(json.data(), 1, json.size(), program));
  return pclose(program) == 0 ? std::strtod(&line.at(line.rfind(':') + 1), nullptr) : 0;
}

}  // namespace tidepool::bench
