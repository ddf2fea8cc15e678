#include "tidepool/result.hpp"

#include <cstdio>
#include <cstdlib>

namespace tidepool::detail {

void fail(std::string_view what) {
  (void)std::fprintf(stderr, "tidepool: fatal: %.*s\n", static_cast<int>(what.size()), what.data());
  std::abort();
}

}  // namespace tidepool::detail
