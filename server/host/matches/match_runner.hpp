// One server in real time: its recording, its ticks with their status lines and admin tasks, and its orderly stop.
#pragma once

#include "common/base/rate_limited_log.hpp"
#include "server/host/admin/context.hpp"
#include "server/host/recording_file.hpp"
#include "server/host/status_meter.hpp"

namespace tidepool::detail {

/// One thread uses it, and sleeps until each `deadline`.
class MatchRunner {
 public:
  /// All three must outlive it. It logs to the context's log.
  MatchRunner(const Flags& flags, Reloader& reloader, AdminContext& admin)
      : flags_(flags), reloader_(reloader), admin_(admin) {}

  /// Call it once, before the rest. It adds the log, the stopwatch and the recording to `options`. `rules` must outlive
  /// the runner.
  Result<void> start(GameConfig game, Rules& rules, std::unique_ptr<Transport> transport, ServerOptions options);

  [[nodiscard]] Server& server() { return *server_; }
  [[nodiscard]] const RunningServer& running() const { return *running_; }
  [[nodiscard]] Time deadline() const { return running_->schedule.deadline(); }
  /// While it is `held`, clients join and the game does not run. Returns the reason to stop, if a drain has ended.
  std::optional<std::string> tick(Time now, bool held);
  /// Returns once the clients have been told why, the jobs have finished and the recording is written. It gives false
  /// if some jobs had not finished at the `stop_timeout`. Their threads cannot be stopped, and still use the rules.
  bool stop(const std::string& reason);

 private:
  /// Runs `work`, which may call the game's code, and logs an exception from that code. The match goes on.
  void run_rules(const std::function<void()>& work);
  /// Waits for goodbyes and jobs, each for a bounded time, and returns how many jobs are left.
  std::size_t linger();

  const Flags& flags_;
  Reloader& reloader_;
  AdminContext& admin_;
  const Log& log_ = admin_.log;
  std::optional<RecordingFile> recording_;
  std::optional<Server> server_;
  std::optional<RunningServer> running_;
  StatusMeter status_{Time()};
  std::function<void(std::string_view)> log_error_ = [this](std::string_view line) {
    log_.write(LogLevel::error, line);
  };
  RateLimitedLog exception_log_{log_error_, /*lines_a_second=*/1, /*burst=*/10};
};

/// Runs `work`, and turns an exception into an error.
Result<void> catch_exception(const std::function<Result<void>()>& work);

}  // namespace tidepool::detail
