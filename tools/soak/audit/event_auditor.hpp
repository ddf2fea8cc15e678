// Holds the events that one client hears to those that were sent.
#pragma once

#include <map>

#include "tools/soak/audit/audit_context.hpp"
#include "tools/soak/model/ledger.hpp"

namespace tidepool::testing {

/// Of the game's own events it knows only whom they may reach. Those of the ledger it follows one by one.
class EventAuditor {
 public:
  EventAuditor(AuditContext& context, const std::deque<SentEvent>& sent) : context_(context), sent_(sent) {}

  /// Takes note of what has been sent since the last call. The client must have joined.
  void catch_up();
  void check_event(const Event& event);
  /// No reliable event is still to come. If one is, it can be asked again later.
  void check_all_heard() { check_heard_before(next_); }

 private:
  struct Due {
    SentEvent event{};
    Seeing seeing = Seeing::no;
  };

  void check_heard_before(std::int64_t number);

  AuditContext& context_;
  const std::deque<SentEvent>& sent_;
  std::int64_t next_ = 0;
  std::map<std::int64_t, Due> reliable_, unreliable_;  ///< Those that may still come, by number.
};

}  // namespace tidepool::testing
