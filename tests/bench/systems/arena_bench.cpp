// A warm tick of the arena makes no heap allocation outside the transport.
#include <iostream>

#include "tests/bench/systems/arena_run.hpp"
#include "tests/bench/systems/harness.hpp"

namespace tidepool::bench {
namespace {

void report_arena(std::string_view link, const ArenaRunOptions& options) {
  std::cout << " " << options.bots << " bots, " << link << ": " << options.warm_up_seconds
            << " s of warm-up, then the rest of that match and " << options.matches << " more" << std::endl;
  const ArenaRun run = run_arena(options);
  report("Ticks counted", static_cast<double>(run.ticks) / 1000, "thousand");
  report("Kills by bots in them", static_cast<double>(run.kills), "kills");
  report_at_most("Bots that lost their connection", options.bots - static_cast<double>(run.bots_at_end), "bots", 0);
  report("Heap allocations in the warm-up's ticks", static_cast<double>(run.warm_up_allocations), "allocations");
  report_at_most("Heap allocations in the ticks counted", static_cast<double>(run.allocations), "allocations", 0);
}

}  // namespace

void bench_arena_allocations() {
  report_arena("a perfect link", {});
  report_arena("5% loss and 150 ms round trip",
               {.bots = 16, .seed = 2, .faults = {.delay = std::chrono::milliseconds(75), .loss = 0.05}});
}

}  // namespace tidepool::bench
