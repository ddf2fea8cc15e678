#include "server/launcher/main_loop.hpp"

#include <asio/io_context.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>

#include <csignal>
#include <thread>

#include "server/launcher/status_meter.hpp"

namespace tidepool::detail {
namespace {

constexpr Time kMostLinger = std::chrono::seconds(1);
constexpr Time kLingerPause = std::chrono::milliseconds(5);

}  // namespace

class MainLoop::Events {
 public:
  Events() {
    signals_.async_wait([this](const asio::error_code& error, int number) {
      if (!error) signal_ = number;
    });
  }

  /// Sleeps until `deadline`, and gives the signal that has come, or zero. Even for a deadline that has passed it goes
  /// through the event queue, so signals are served when every tick overruns.
  int wait_until(Time deadline) {
    due_ = false;
    timer_.expires_at(asio::steady_timer::time_point(deadline));
    timer_.async_wait([this](const asio::error_code& /*error*/) { due_ = true; });
    while (!due_ && signal_ == 0) context_.run_one();
    return signal_;
  }

 private:
  asio::io_context context_{1};
  asio::signal_set signals_{context_, SIGINT, SIGTERM};
  asio::steady_timer timer_{context_};
  bool due_ = false;
  int signal_ = 0;
};

MainLoop::MainLoop(const Flags& flags, const Log& log)
    : flags_(flags), log_(log), events_(std::make_unique<Events>()) {}

MainLoop::~MainLoop() = default;

void MainLoop::run(Server& server) {
  const Time start = steady_now();
  const Time end = flags_.duration ? start + *flags_.duration : Time::max();
  TickSchedule schedule(start, server.world().manifest().tick_rate);
  StatusMeter meter(start);

  int signal = 0;
  while (true) {
    signal = events_->wait_until(std::min(schedule.deadline(), end));
    const Time now = steady_now();
    if (signal != 0 || now >= end) break;
    schedule.begin_tick(now);
    server.tick(now);
    meter.count_tick(steady_now() - now);
    // Half a tick of slack keeps the timer's jitter from putting a line off by a whole one.
    const Time slack = Time(std::chrono::milliseconds(500)) / server.world().manifest().tick_rate;
    if (flags_.status_interval > Time::zero() && now - meter.since() + slack >= flags_.status_interval) {
      log_.write(LogLevel::info, meter.end_interval(take_reading(server, schedule, now)));
    }
  }

  const std::string reason =
      signal == 0 ? "the server has run for its --duration"
                  : std::string("the server was stopped by ") + (signal == SIGINT ? "SIGINT" : "SIGTERM");
  log_.write(LogLevel::info, "stopping: " + reason);
  server.shut_down(reason);
  const Time give_up = steady_now() + kMostLinger;
  while (server.linger(steady_now()) && steady_now() + kLingerPause < give_up)
    std::this_thread::sleep_for(kLingerPause);
  log_.write(LogLevel::info, "stopped after tick " + std::to_string(server.world().tick() - 1));
}

}  // namespace tidepool::detail
