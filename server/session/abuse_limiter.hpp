// Keeps one connection from taking more than its part of the server's slots, time and bandwidth.
#pragma once

#include "server/session/session_closer.hpp"

namespace tidepool::detail {

/// Enforces the limits of docs/limits.md on connections that have not joined, and on what a client may send.
class AbuseLimiter {
 public:
  AbuseLimiter(SessionTable& table, SessionCloser& closer, const WorldState& world)
      : table_(table), closer_(closer), world_(world) {}

  /// If too many connections have not joined, kicks the oldest of the address that has most of them. So silent
  /// connections cannot lock other clients out.
  void make_room();
  /// Counts one message against the session's rate. If it returns false, ignore the message: the session may be gone.
  [[nodiscard]] bool allow_message(Session& session, Channel channel);
  /// Answers a report of a wrong checksum by sending the array again, within a rate. False if it is malformed.
  [[nodiscard]] bool on_mismatch(Session& session, ByteView bytes);

 private:
  SessionTable& table_;
  SessionCloser& closer_;
  const WorldState& world_;
};

}  // namespace tidepool::detail
