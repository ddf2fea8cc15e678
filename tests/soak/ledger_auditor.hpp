// Holds one client's lists and events to the ledger.
#pragma once

#include <set>

#include "tests/soak/auditor.hpp"
#include "tests/soak/ledger.hpp"

namespace tidepool::testing {

class LedgerAuditor {
 public:
  LedgerAuditor(const Model& model, const Ledger& ledger, const Client& client, AuditCounts& counts)
      : model_(model), ledger_(ledger), client_(client), counts_(counts) {}

  /// As for an `Auditor`.
  void check_poll();
  void check_converged();
  [[nodiscard]] const std::vector<std::string>& violations() const { return violations_; }

 private:
  using Key = std::pair<ActorId, ListId>;
  using Values = std::map<ItemId, int>;

  void check_batch(const Event& event);
  void check_item(const Key& key, const ItemView& item);
  void check_event(const Event& event);
  /// What the views give of each list in the mirror.
  [[nodiscard]] std::map<Key, Values> read_lists() const;
  [[nodiscard]] Sight sight_of(ActorId actor, Tick tick) const;
  [[nodiscard]] bool may_have(const Ledger::Item& item, Tick tick) const;
  void violation(ActorId holder, const std::string& what);

  const Model& model_;
  const Ledger& ledger_;
  const Client& client_;
  AuditCounts& counts_;
  std::map<Key, Values> told_;        ///< As the events have told them.
  std::map<Key, EventKind> in_poll_;  ///< The last event of each list in this poll.
  std::set<ActorId> present_;         ///< The actors and players that have been announced and not removed.
  std::set<int> events_heard_;
  Tick joined_ = 0;
  std::vector<std::string> violations_;
};

}  // namespace tidepool::testing
