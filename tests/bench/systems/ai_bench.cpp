#include "tests/bench/systems/harness.hpp"

namespace tidepool::bench {

void bench_sleeping_ai() {}
void bench_thinking_ai() {}

}  // namespace tidepool::bench
