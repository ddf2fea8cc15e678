// Checks the events that one client receives against those that the server sent.
#pragma once

#include <map>

#include "tools/soak/audit/audit_context.hpp"
#include "tools/soak/model/list_workload.hpp"

namespace tidepool::testing {

/// Follows each event of the `ListWorkload` by its number. For the game's own events it checks only who may get them.
class EventAuditor {
 public:
  EventAuditor(AuditContext& context, const std::deque<SentEvent>& sent) : context_(context), sent_(sent) {}

  /// Records what has been sent since the last call. The client must have joined.
  void catch_up();
  void check_event(const Event& event);
  /// Reports a violation if a reliable event has not arrived. It can be called again later.
  void check_all_received() { check_received_before(next_); }

 private:
  struct Due {
    SentEvent event{};
    Relevance relevance = Relevance::no;
  };

  void check_received_before(std::int64_t number);

  AuditContext& context_;
  const std::deque<SentEvent>& sent_;
  std::int64_t next_ = 0;
  std::map<std::int64_t, Due> reliable_, unreliable_;  ///< Those that may still come, by number.
};

}  // namespace tidepool::testing
