#include "server/host/matches/match_runner.hpp"

#include <thread>

#include "common/base/callback.hpp"
#include "common/base/text.hpp"
#include "common/base/ticks.hpp"

namespace tidepool::detail {
namespace {

constexpr Time kMostLinger = std::chrono::seconds(1);
constexpr Time kLingerPause = std::chrono::milliseconds(5);

std::string describe_exception(const std::exception_ptr& thrown) try {
  std::rethrow_exception(thrown);
} catch (const std::exception& error) {
  return std::string("the game's code threw an exception: ") + error.what();
} catch (...) {
  return "the game's code threw something that is no std::exception";
}

}  // namespace

Result<void> catch_exception(const std::function<Result<void>()>& work) try { return work(); } catch (...) {
  return Error{ErrorCode::refused, describe_exception(std::current_exception())};
}

Result<void> MatchRunner::start(GameConfig game, Rules& rules, std::unique_ptr<Transport> transport,
                                ServerOptions options) {
  if (flags_.record) {
    auto file = RecordingFile::create(flags_.record->text, admin_.name);
    if (!file) return flags_.record->blame(file.error());
    log_.write(LogLevel::info, "recording to " + file->path());
    options.record = recording_.emplace(std::move(*file)).sink();
  }
  options.log = [this](std::string_view line) { log_.write(LogLevel::info, line); };
  options.stopwatch = steady_now;
  auto server = Server::create(std::move(game), rules, std::move(transport), std::move(options));
  if (!server) return server.error();
  running_.emplace(RunningServer{server_.emplace(std::move(*server)), steady_now(), recording_.has_value()});
  status_ = StatusMeter(running_->started);
  return {};
}

void MatchRunner::run_rules(const std::function<void()>& work) {
  if (const std::exception_ptr thrown = collect_exception(work))
    exception_log_.add(describe_exception(thrown), to_seconds(steady_now()));
}

std::optional<std::string> MatchRunner::tick(Time now, bool held) {
  RunningServer& running = *running_;
  Server& server = running.server;
  running.schedule.begin_tick(now);
  run_rules([&] { held ? server.wait(now) : server.tick(now); });
  status_.count_tick(steady_now() - now);
  running.meter.count(now, server.tick_times());
  // Half a tick of slack keeps the timer's jitter from putting a line off by a whole one.
  const Time slack = Time(std::chrono::milliseconds(500)) / server.world().manifest().tick_rate;
  if (flags_.status_interval > Time::zero() && now - status_.since() + slack >= flags_.status_interval) {
    log_.write(flags_.matches ? LogLevel::debug : LogLevel::info,
               status_.end_interval(read_counters(server, running.schedule, now)));
  }
  if (const Error* error = server.recording_error(); error != nullptr && std::exchange(running.records, false))
    log_.write(LogLevel::error, "the recording has stopped, and the game goes on: " + error->message);

  run_rules([&] {
    reloader_.poll(server);
    admin_.draining = server.draining();
    admin_.tasks.serve(running);
  });
  if (!server.draining()) return {};
  if (server.stats().clients == 0) return "the server has drained";
  if (now >= running.drain_until) return "the server was draining, and its time is up";
  return {};
}

bool MatchRunner::stop(const std::string& reason) {
  log_.write(LogLevel::info, "stopping: " + reason);
  admin_.stop(reason);
  run_rules([&] { server_->shut_down(reason); });
  const std::size_t unfinished = linger();
  log_.write(LogLevel::info, "stopped after tick " + std::to_string(server_->world().tick() - 1));
  if (const Result<void> written = recording_ ? recording_->finish() : Result<void>(); !written)
    log_.write(LogLevel::error, "the recording is cut short: " + written.error().message);
  if (unfinished == 0) return true;
  log_.write(LogLevel::error, std::to_string(unfinished) + " jobs did not finish within the stop_timeout of " +
                                  number(server_->settings().stop_timeout) + " s, and are lost");
  return false;
}

std::size_t MatchRunner::linger() {
  Server& server = *server_;
  const Jobs& jobs = server.world().jobs();
  if (jobs.pending() > 0) log_.write(LogLevel::info, "waiting for " + std::to_string(jobs.pending()) + " jobs");
  const Time start = steady_now();
  while (true) {
    bool busy = true;
    run_rules([&] { busy = server.linger(steady_now()); });
    const Time most = jobs.pending() > 0 ? std::max(to_time(server.settings().stop_timeout), kMostLinger) : kMostLinger;
    if (!busy || steady_now() + kLingerPause >= start + most) return jobs.pending();
    std::this_thread::sleep_for(kLingerPause);
  }
}

}  // namespace tidepool::detail
