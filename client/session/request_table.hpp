// A client's requests, from the game's call until each has ended, exactly once.
#pragma once

#include <list>

#include "tidepool/client.hpp"

namespace tidepool::detail {

class ClientSession;

/// Requests go out in order, as reliable events. They wait here while the client joins, loads or resumes, and while
/// their rate is used up.
class RequestTable {
 public:
  explicit RequestTable(ClientSession& session) : session_(session) {}

  void add(const MemberValues& values, OutgoingRequest request);
  /// For one that cannot be sent. It ends with the next poll.
  void add_failed(OutgoingRequest request, Error error);
  /// Ends the request that the event answers, if it answers one.
  void take(const Event& event);
  /// At the end of each poll: ends those that have failed or timed out, and sends those that may go.
  void update(Time now);

 private:
  struct Pending final : MemberValues {
    [[nodiscard]] std::size_t size() const override { return members.size(); }
    [[nodiscard]] std::uint64_t key(std::size_t index) const override { return members[index].first; }
    [[nodiscard]] Value value(std::size_t index) const override { return members[index].second; }

    OutgoingRequest request;
    std::vector<std::pair<std::uint64_t, Value>> members;  ///< The first is its id.
    std::optional<Time> since;                             ///< The first poll that it has waited through.
    Error failure;
  };
  using Requests = std::list<Pending>;

  void send_waiting();
  void move_to_failed(Requests& from, Requests::iterator request, Error error);

  ClientSession& session_;
  Requests waiting_, sent_, failed_;
  std::int64_t last_id_ = 0;
};

}  // namespace tidepool::detail
