#include "server/launcher/agones/agones.hpp"

#include <future>
#include <thread>

#include "server/launcher/agones/envoy.hpp"

namespace tidepool::detail {
namespace {

constexpr Time kAgonesRound = std::chrono::seconds(1);
/// How often each side looks at what the other has done.
constexpr Time kAgonesGlance = std::chrono::milliseconds(25);
constexpr Time kShutdownRetry = std::chrono::milliseconds(250);
/// Outlasts one call that hangs, and keeps a stop by signal within 2 s.
constexpr Time kMostWaitForSidecar = std::chrono::milliseconds(1300);
constexpr Time kMostWaitForSigterm = std::chrono::seconds(60);

}  // namespace

class Agones::Worker {
 public:
  Worker(std::uint16_t port, std::uint32_t capacity, const Log& log)
      : sidecar_(port), envoy_(sidecar_, board_, capacity, log) {}

  ~Worker() {
    board_.leaving = true;
    abandoned_ = true;
    sidecar_.close();
    done_.wait();
  }

  [[nodiscard]] PodBoard& board() { return board_; }
  /// True once the sidecar has taken the request to shut down.
  [[nodiscard]] bool finished(Time wait) const { return done_.wait_for(wait) == std::future_status::ready; }

 private:
  static void pause(Time until, const std::atomic<bool>& unless) {
    while (!unless && steady_now() < until) std::this_thread::sleep_for(kAgonesGlance);
  }

  void run() {
    while (!board_.leaving && board_.ticks == 0) std::this_thread::sleep_for(kAgonesGlance);
    while (!board_.leaving) {
      const Time next = steady_now() + kAgonesRound;
      envoy_.make_round();
      pause(next, board_.leaving);
    }
    while (!abandoned_ && !envoy_.ask_for_shutdown()) pause(steady_now() + kShutdownRetry, abandoned_);
  }

  PodBoard board_;
  std::atomic<bool> abandoned_ = false;
  Sidecar sidecar_;
  Envoy envoy_;
  std::future<void> done_ = std::async(std::launch::async, [this] { run(); });
};

Agones::Agones(const AgonesOptions& options, std::uint32_t max_players, const Log& log) : log_(log), vacancy_(options) {
  if (!options.port) return;
  log.write(LogLevel::info, "Agones: reporting to the sidecar on port " + std::to_string(*options.port));
  worker_ = std::make_unique<Worker>(*options.port, max_players, log);
}

Agones::~Agones() = default;

std::optional<std::string> Agones::after_tick(Time now, std::uint32_t players, bool draining) {
  if (!worker_) return {};
  PodBoard& board = worker_->board();
  board.players = players;
  board.draining = draining;
  ++board.ticks;
  return vacancy_.judge(now, players, board.allocations);
}

void Agones::leave() {
  left_at_ = steady_now();
  if (worker_) worker_->board().leaving = true;
}

void Agones::await_end(const std::function<bool(Time)>& idle) {
  if (!worker_) return;
  bool signalled = idle(steady_now());
  if (!signalled) log_.write(LogLevel::info, "Agones: waiting for SIGTERM");
  while (!signalled && steady_now() < left_at_ + kMostWaitForSigterm) signalled = idle(steady_now() + kAgonesGlance);
  if (!signalled) log_.write(LogLevel::warning, "Agones: no SIGTERM came within 60 s");
  if (!worker_->finished(left_at_ + kMostWaitForSidecar - steady_now()))
    log_.write(LogLevel::warning, "Agones: the sidecar never took /shutdown");
  worker_.reset();
}

}  // namespace tidepool::detail
