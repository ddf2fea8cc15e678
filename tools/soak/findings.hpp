// The results of one seed's run: its counts, its first violation and a hash of what its clients received.
#pragma once

#include <bit>

#include "tidepool/soak_report.hpp"

namespace tidepool::testing {

struct Findings {
  SoakCounts counts{};
  std::optional<Violation> violation{};
  std::uint64_t fingerprint = 0;

  /// Only the first violation is kept, since later ones mostly follow from it.
  void add(Violation found) {
    if (!violation) violation = std::move(found);
  }
  void add_to_fingerprint(std::uint64_t bits) { fingerprint = (std::rotl(fingerprint, 5) ^ bits) * 0x100000001b3; }
};

}  // namespace tidepool::testing
