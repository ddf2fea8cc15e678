// tidepool-fuzz: libFuzzer on the target that TIDEPOOL_FUZZ_TARGET names. With TIDEPOOL_FUZZ_SEEDS, it first writes the
// target's seeds into that folder.
#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "tests/fuzz/target.hpp"

namespace {

const tidepool::fuzz::Target* chosen_target = nullptr;

void write_seeds(const std::string& folder) {
  int number = 0;
  for (const tidepool::Bytes& seed : chosen_target->seeds()) {
    std::ofstream file(folder + "/seed-" + std::to_string(++number), std::ios::binary);
    file << tidepool::fuzz::text_of(seed) << std::flush;
    tidepool::fuzz::require(file.good(), "a seed can be written to " + folder);
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("TIDEPOOL_FUZZ_TARGET");
  const auto& all = tidepool::fuzz::targets();
  const auto found = std::ranges::find(all, name != nullptr ? name : "", &tidepool::fuzz::Target::name);
  tidepool::fuzz::require(found != all.end(), "TIDEPOOL_FUZZ_TARGET names a file of tests/fuzz/targets");
  chosen_target = &*found;
  if (const char* folder = std::getenv("TIDEPOOL_FUZZ_SEEDS")) write_seeds(folder);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen_target->run({data, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
