// What the admin routes work on: one match, or the host of many.
#pragma once

#include "server/host/admin/run_id.hpp"
#include "server/host/admin/snapshot.hpp"
#include "server/host/admin/tick_task_queue.hpp"
#include "server/host/reloader.hpp"

namespace tidepool::detail {

class MatchDirectory;

/// The state that the handlers share with a match's thread. A host of many has one too, in which no task ever runs.
struct AdminContext {
  const Log& log;
  const Reloader& reloader;
  std::span<const LevelConfig> levels{};
  std::string name{};              ///< Of a match that is one of many.
  MatchDirectory* host = nullptr;  ///< Set in the host's own.
  TickTaskQueue tasks{};
  RunId run{};
  std::atomic<bool> draining = false;
  std::mutex reloading{};         ///< Held during a reload, so that older files never replace newer ones.
  std::mutex mutex{};             ///< Guards all the members below.
  Snapshot last{};                ///< What /metrics says when it cannot wait for a tick.
  std::optional<Time> watched{};  ///< When the status was last requested.
  std::string stop_reason{};
  Time serve_until{};  ///< So that a dashboard which is polling gets that reason.

  /// From now on health checks fail, as does any call that needs a tick.
  void stop(const std::string& reason) {
    constexpr Time kDashboardPatience = std::chrono::milliseconds(900);  // It asks twice a second.
    const std::scoped_lock lock(mutex);
    stop_reason = reason;
    if (watched && steady_now() - *watched < 2 * kDashboardPatience) serve_until = steady_now() + kDashboardPatience;
    tasks.close();
  }
};

/// The matches of a process that hosts many. It is safe on any thread.
class MatchDirectory {
 public:
  virtual ~MatchDirectory() = default;

  [[nodiscard]] virtual std::uint32_t capacity() const = 0;
  /// Those that have not begun to stop, by name.
  [[nodiscard]] virtual std::vector<std::shared_ptr<AdminContext>> matches() const = 0;
  /// It returns once the match admits players. Fails with `invalid_argument` for a bad name.
  virtual Result<void> start(const std::string& name) = 0;
  /// False if there is no such match.
  virtual bool end(const std::string& name, const std::string& reason) = 0;
  /// Loads the game again for new matches, and has each running one reload.
  virtual Result<void> reload() = 0;
  /// While it drains it starts no match, and it stops when the last has ended, or at `until`.
  virtual void drain(bool draining, Time until) = 0;
};

}  // namespace tidepool::detail
