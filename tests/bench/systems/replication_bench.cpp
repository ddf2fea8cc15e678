// Replication beyond the yardstick's workloads: other motion, other sizes, and narrow links.
#include <unistd.h>

#include <filesystem>

#include "tests/bench/fastarray_run.hpp"
#include "tests/bench/motions.hpp"
#include "tests/bench/replay.hpp"
#include "tests/bench/systems/harness.hpp"

namespace tidepool::bench {
namespace {

class TraceFile {
 public:
  explicit TraceFile(const MotionTrace& trace) {
    if (const auto written = write_trace(trace, path_); !written) detail::fail(written.error().message);
  }
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile() { unlink(path_.c_str()); }

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Figures play(ReplayOptions options = {}) const {
    options.trace = path_;
    const auto figures = replay(options);
    if (!figures) detail::fail(figures.error().message);
    return *figures;
  }

 private:
  static inline int made = 0;
  std::string path_ = std::filesystem::temp_directory_path() /
                      ("tidepool-" + std::to_string(getpid()) + "-" + std::to_string(++made) + ".trace");
};

/// The two take turns, so that the machine's other work falls on both.
void compare_sizes(const std::string& what, const TraceFile& small, const TraceFile& large,
                   const ReplayOptions& large_options, double most_time) {
  std::vector<double> times;
  double memory = 0;
  for (int run = 0; run < 3; ++run) {
    const Figures before = small.play(), after = large.play(large_options);
    times.push_back(after.server_cpu_us_per_tick / before.server_cpu_us_per_tick);
    memory = after.server_heap_mb / before.server_heap_mb;
  }
  report_at_most("time, with ten times the " + what, median(times), "x", most_time);
  report_at_most("memory, with ten times the " + what, memory, "x", 10);
}

}  // namespace

void bench_motions() {
  for (const std::string& motion : motion_names()) {
    const TraceFile trace({.motion = motion});
    const Figures figures = trace.play();
    if (figures.fresh_share != 1) detail::fail("a mirror was late or coarse");
    report(motion + ": for each client and tick", figures.bytes_per_client_tick, "bytes");
    report_at_most(motion + ": over the FastArray's", figures.bytes_per_client_tick / fastarray_bytes(trace.path()),
                   "x", 1);
    report(motion + ": at a precision of 1 mm", trace.play({.position_precision = 0.001F}).bytes_per_client_tick,
           "bytes");
  }
}

void bench_scaling() {
  const MotionTrace base{.clients = 50, .movers = 2000, .ticks = 160, .half_extent = 400, .view_radius = 100};
  MotionTrace crowded = base, busy = base;
  crowded.clients *= 10;
  crowded.movers -= crowded.clients - base.clients;
  busy.movers = 10 * (base.movers + base.clients) - base.clients;
  const TraceFile small(base);
  compare_sizes("clients", small, TraceFile(crowded), {}, 10);
  compare_sizes("changes", small, TraceFile(busy), {}, 10);
  compare_sizes("slots", small, small, {.pool_size = 10 * ReplayOptions().pool_size}, 1.25);
}

void bench_narrow_link() {
  const TraceFile trace({.clients = 4, .ticks = 1800, .view_radius = 100});
  const double wanted = trace.play().bytes_per_client_tick * 30;
  report("what the game wants", wanted, "bytes a second");
  for (const int queue_ms : {50, 250, 2000}) {
    for (const bool control : {true, false}) {
      const Figures figures = trace.play({.budget = std::nullopt,
                                          .link_rate = static_cast<std::uint64_t>(wanted / 4),
                                          .link_queue_ms = static_cast<double>(queue_ms),
                                          .congestion_control = control});
      const std::string link = "queue of " + std::to_string(queue_ms) + " ms" + (control ? ": " : ", no control: ");
      report(link + "sent, over the link's rate", figures.bytes_per_client_tick * 30 / (wanted / 4), "x");
      if (control) {
        report_at_most(link + "worst round trip", figures.worst_round_trip_ms, "ms", 600);
        report_at_most(link + "longest wait of an actor", figures.stalest_s, "s", 4);
      } else {
        report(link + "worst round trip", figures.worst_round_trip_ms, "ms");
        report(link + "longest wait of an actor", figures.stalest_s, "s");
      }
    }
  }
}

void bench_far_cells() {
  const TraceFile trace({.movers = 4000, .half_extent = 200, .view_radius = 100});
  const double all_at_once = trace.play().bytes_per_client_tick;
  for (const double interval : {0.25, 1.0}) {
    const Figures figures = trace.play({.far_distance = 50, .far_interval = interval});
    report_at_most("bytes, with cells past 50 m sent each " + std::to_string(std::lround(interval * 1000)) + " ms",
                   figures.bytes_per_client_tick / all_at_once, "x", 1);
  }
}

}  // namespace tidepool::bench
