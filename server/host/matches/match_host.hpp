// Many matches behind one port: it starts and ends them, and sends each new client to its own.
#pragma once

#include "common/protocol/control.hpp"
#include "server/host/matches/hosted_match.hpp"

namespace tidepool::detail {

class MatchHost final : public MatchDirectory {
 public:
  /// The flags, the launcher's options and the log must outlive it. Each match gets a copy of `options`.
  MatchHost(const Flags& flags, const LauncherOptions& launcher, const Log& log, GameSetup game, ServerOptions options,
            std::unique_ptr<Transport> listener);
  ~MatchHost() override;

  [[nodiscard]] std::uint32_t capacity() const override { return *flags_.matches; }
  [[nodiscard]] std::vector<std::shared_ptr<AdminContext>> matches() const override;
  Result<void> start(const std::string& name) override;
  bool end(const std::string& name, const std::string& reason) override;
  Result<void> reload() override;
  void drain(bool draining, Time until) override;

  // For the main thread.
  void set_server_name(const std::string& name);
  /// Frees the matches that have ended. Returns the reason to stop, if a drain has ended.
  std::optional<std::string> update(Time now);
  [[nodiscard]] std::string status_line() const;
  /// Ends every match. False if some have not stopped within the `stop_timeout`, and then it must not be destroyed.
  bool stop(const std::string& reason);

 private:
  // These need the lock.
  [[nodiscard]] std::shared_ptr<HostedMatch> find(const std::string& name) const;
  [[nodiscard]] std::size_t live_count() const;
  std::variant<std::shared_ptr<HostedMatch>, Disconnect> launch(const std::string& name);

  NetworkThread::Destination route(const std::string& address, ByteView message);
  /// Returns how many matches are left.
  std::size_t free_finished();

  const Flags& flags_;
  const LauncherOptions& launcher_;
  const Log& log_;
  std::shared_ptr<NetworkThread> network_;
  // The network thread's own.
  ControlCodec codec_;
  std::function<void(std::string_view)> log_info_ = [this](std::string_view line) { log_.write(LogLevel::info, line); };
  RateLimitedLog refusal_log_{log_info_, /*lines_a_second=*/1, /*burst=*/10};

  std::mutex reloading_;      ///< Held during a reload, so that older files never replace newer ones.
  mutable std::mutex mutex_;  ///< Guards the members below.
  std::shared_ptr<const GameSetup> game_;
  ServerOptions options_;
  std::vector<std::shared_ptr<HostedMatch>> matches_;  ///< With those that are still stopping.
  std::optional<Disconnect> closed_;                   ///< Why no match may start.
  Time drain_until_ = Time::max();
};

}  // namespace tidepool::detail
