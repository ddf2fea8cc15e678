#include "server/host/agones/agones.hpp"

#include <future>
#include <thread>

#include "common/base/text.hpp"
#include "server/host/agones/agones_client.hpp"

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
  Worker(std::uint16_t port, const char* counter, std::uint32_t capacity, const Log& log)
      : sidecar_(port), client_(sidecar_, shared_, capacity, log, counter) {}

  ~Worker() {
    shared_.leaving = true;
    abandoned_ = true;
    sidecar_.close();
    done_.wait();
  }

  [[nodiscard]] SharedPodState& shared() { return shared_; }
  /// True once the sidecar has taken the request to shut down.
  [[nodiscard]] bool finished(Time wait) const { return done_.wait_for(wait) == std::future_status::ready; }

 private:
  static void pause(Time until, const std::atomic<bool>& unless) {
    while (!unless && steady_now() < until) std::this_thread::sleep_for(kAgonesGlance);
  }

  void run() {
    while (!shared_.leaving && shared_.ticks == 0) std::this_thread::sleep_for(kAgonesGlance);
    while (!shared_.leaving) {
      const Time next = steady_now() + kAgonesRound;
      client_.make_round();
      pause(next, shared_.leaving);
    }
    while (!abandoned_ && !client_.ask_for_shutdown()) pause(steady_now() + kShutdownRetry, abandoned_);
  }

  SharedPodState shared_;
  std::atomic<bool> abandoned_ = false;
  Sidecar sidecar_;
  AgonesClient client_;
  std::future<void> done_ = std::async(std::launch::async, [this] { run(); });
};

Agones::Agones(const AgonesOptions& options, const char* counter, std::uint32_t capacity, bool names_server,
               const Log& log)
    : log_(log), idle_timeout_(options), names_server_(names_server), holds_match_(options.port) {
  if (!options.port) return;
  log.write(LogLevel::info, "Agones: reporting to the sidecar on port " + std::to_string(*options.port) +
                                "; the match waits for an allocation");
  worker_ = std::make_unique<Worker>(*options.port, counter, capacity, log);
}

Agones::~Agones() = default;

std::optional<std::string> Agones::take_name() {
  if (!worker_ || !worker_->shared().named || !std::exchange(names_server_, false)) return {};
  log_.write(LogLevel::info, "Agones: the server's name is " + quote(worker_->shared().name));
  return worker_->shared().name;
}

std::optional<std::string> Agones::after_tick(Time now, std::uint32_t count, bool draining) {
  if (!worker_) return {};
  SharedPodState& shared = worker_->shared();
  const std::uint32_t allocations = shared.allocations;
  if ((count > 0 || allocations > 0) && std::exchange(holds_match_, false))
    log_.write(LogLevel::info, "Agones: the match begins");
  std::optional<std::string> over = idle_timeout_.judge(now, count, allocations);
  shared.players = count;
  shared.no_room = draining || idle_timeout_.ends_soon(now, count);
  ++shared.ticks;
  return over;
}

void Agones::leave() {
  left_at_ = steady_now();
  if (worker_) worker_->shared().leaving = true;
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
