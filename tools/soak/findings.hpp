// Where every part of one seed's run notes what it has found.
#pragma once

#include "tidepool/soak_report.hpp"

namespace tidepool::testing {

struct Findings {
  SoakCounts counts{};
  std::optional<Violation> violation{};
  std::uint64_t fingerprint = 0;

  /// Only the first is kept: what follows it is mostly its echo.
  void add(Violation found) {
    if (!violation) violation = std::move(found);
  }
  void stir(std::uint64_t bits) { fingerprint = ((fingerprint << 5 | fingerprint >> 59) ^ bits) * 0x100000001b3; }
};

}  // namespace tidepool::testing
