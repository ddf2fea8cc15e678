// Moves a session to a new connection after an outage.
#pragma once

#include "server/session/session_closer.hpp"

namespace tidepool::detail {

/// Gives the secret for `Welcome`, and makes the session resumable. Empty if the server lets nobody resume.
Bytes make_resumable(Session& session, const ServerSettings& settings);

/// Keeps a session whose connection has failed, and gives it to the client that comes back with its secret. The session
/// keeps its replicator, which repairs the outage like any other loss.
class SessionResumer {
 public:
  SessionResumer(SessionTable& table, SessionCloser& closer, const ServerSettings& settings)
      : table_(table), closer_(closer), grace_(resume_grace(settings)), timeout_(settings.timeout) {}

  /// The session's connection has closed. Keeps the session if its client may still resume, and otherwise drops it.
  void on_close(Session& session, CloseReason reason);
  /// `fresh` is the session of the new connection, and is destroyed whatever the outcome.
  void on_resume(Session& fresh, const Resume& resume);

 private:
  void refuse_ended(Session& fresh, const Resume& resume);

  SessionTable& table_;
  SessionCloser& closer_;
  double grace_, timeout_;  ///< In seconds.
};

}  // namespace tidepool::detail
