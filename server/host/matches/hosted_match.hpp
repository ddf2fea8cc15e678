// One of the many matches of a process, on a thread of its own.
#pragma once

#include <future>

#include "server/host/matches/match_runner.hpp"
#include "server/network/queued_transport.hpp"

namespace tidepool::detail {

/// The game waits for its first player, and the match ends when it has had none for `--match-idle-timeout`. Its
/// functions are safe on any thread.
class HostedMatch {
 public:
  /// The flags, the launcher's options and the log must outlive it.
  HostedMatch(const std::string& name, const Flags& flags, const LauncherOptions& launcher, const Log& log,
              std::shared_ptr<const GameSetup> game, ServerOptions options, std::unique_ptr<QueuedTransport> transport);
  /// Ends it, and waits for its thread.
  ~HostedMatch();

  [[nodiscard]] AdminContext& admin() { return admin_; }
  [[nodiscard]] const std::shared_ptr<Mailbox>& mailbox() const { return mailbox_; }
  /// Waits until it admits players, or has failed to start.
  [[nodiscard]] Result<void> started() const;
  /// False once it has been asked to end, or has begun to.
  [[nodiscard]] bool live() const { return live_; }
  /// Whether its thread has ended.
  [[nodiscard]] bool finished() const { return finished_; }

  // Its own thread does each of these before its next tick.
  void end(const std::string& reason);
  void reload();
  void set_server_name(const std::string& name);

 private:
  struct Orders {
    std::optional<std::string> end{}, server_name{};
    bool reload = false;
  };

  void run(ServerOptions options, std::unique_ptr<Transport> transport);
  /// Returns the reason to stop.
  std::string tick_on(MatchRunner& runner);

  const Flags& flags_;
  const LauncherOptions& launcher_;
  Log log_;
  std::shared_ptr<const GameSetup> game_;
  std::shared_ptr<Mailbox> mailbox_;
  Reloader reloader_{flags_, launcher_, log_};
  AdminContext admin_;
  std::promise<Result<void>> start_;
  std::shared_future<Result<void>> started_ = start_.get_future();
  std::atomic<bool> live_ = true, finished_ = false;
  std::mutex mutex_;  ///< Guards the orders.
  Orders orders_;
  std::jthread thread_;
};

}  // namespace tidepool::detail
