// Ends sessions, at once or at a deadline.
#pragma once

#include <deque>

#include "server/session/session_table.hpp"

namespace tidepool::detail {

/// How long a client has to resume, in seconds.
inline double resume_grace(const ServerSettings& settings) { return settings.resume_grace.value_or(settings.timeout); }

/// Every session ends here, whether its client left, timed out or was removed by the server.
class SessionCloser {
 public:
  /// A session that the server ended. Its client's link may have been down then, so it may still try to resume.
  struct Ended {
    PlayerId player{};
    Resumable resumable{};
    Disconnect why{};
    Tick until = 0;
  };

  SessionCloser(SessionTable& table, WorldState& world) : table_(table), world_(world) {}

  /// Destroys the session without telling the client. Its player leaves too, unless the reason is `replaced`.
  void drop(Session& session, const Disconnect& why);
  /// Tells the client why, and then drops the session.
  void kick(Session& session, const Disconnect& why);
  /// Handles a client's goodbye. The session stays until its rate-limited events have been delivered.
  void on_goodbye(Session& session, Disconnect said);
  /// Kicks the clients of players that have left the world in this tick.
  void kick_departed();

  /// Starts the wait for a new connection's hello.
  void await_hello(Session& session);
  /// The session times out after `seconds`, unless its `deadline` is reset before then.
  void set_deadline(Session& session, double seconds);
  /// Once a tick: ends the sessions whose deadline has passed.
  void expire();

  /// Those of the last `resume_grace` seconds that could have been resumed.
  [[nodiscard]] std::deque<Ended>& recently_ended() { return ended_; }

 private:
  void time_out(Session& session);

  SessionTable& table_;
  WorldState& world_;
  std::multimap<Tick, PeerId> deadlines_;  ///< An entry counts only while it matches its session's `deadline`.
  std::deque<Ended> ended_;
};

}  // namespace tidepool::detail
