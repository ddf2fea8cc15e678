// The command line of a soak program.
#pragma once

#include "tidepool/soak.hpp"

namespace tidepool::testing {

struct SoakFlags {
  SoakOptions options{};
  std::optional<std::string> game{};
  std::optional<std::string> json{}, junit{};  ///< The files to write.
  bool quiet = false;
  std::string answer{};  ///< The text for `--help` or `--version`. If it is not empty, there is nothing to run.
};

/// Flags win over `options`. Fails with `invalid_argument`; ranges are left to `soak`.
Result<SoakFlags> read_soak_flags(int argc, const char* const* argv, const std::string& program,
                                  const SoakOptions& options);

}  // namespace tidepool::testing
