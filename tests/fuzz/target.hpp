// A parser under fuzzing. Each file of targets/ defines one, which both libFuzzer and the seeded test then run.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tidepool/value.hpp"

namespace tidepool::fuzz {

using Data = std::span<const std::uint8_t>;

struct Target {
  std::string_view name;  ///< That of its file, and of its folder of kept inputs.
  /// Takes any bytes. True if the parser accepted them, as it must accept every seed.
  bool (*run)(Data input);
  std::vector<Bytes> (*seeds)();
  int test_runs = 1000;  ///< Mutations in the seeded test: about half a second's worth.
};

/// Defining one at namespace scope adds its target to `targets`.
struct Registration {
  explicit Registration(const Target& target);
};

const std::vector<Target>& targets();

/// For what must hold whatever the input. Otherwise it prints `what` and aborts, which is a finding.
void require(bool holds, std::string_view what);

inline Bytes bytes_of(std::string_view text) { return {text.begin(), text.end()}; }
inline std::string text_of(Data bytes) { return {bytes.begin(), bytes.end()}; }

/// The bytes of a file, or of each file of a folder in the order of their names. Paths start at the project's root.
Bytes source_file(const std::string& path);
std::vector<Bytes> source_files(const std::string& folder);

}  // namespace tidepool::fuzz
