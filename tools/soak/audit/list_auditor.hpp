// Checks one client's lists and character parts against the model.
#pragma once

#include <map>

#include "tools/soak/audit/audit_context.hpp"

namespace tidepool::testing {

class ListAuditor {
 public:
  explicit ListAuditor(AuditContext& context) : context_(context) {}

  /// Call it for each list event, in order.
  void check_batch(const Event& event);
  void end_poll();
  /// Checks that the lists in the mirror match what their events have reported.
  void check_mirror();
  /// Checks that they equal the server's at the model's last tick. A difference is a violation of `check`.
  void check_equal(SoakCheck check) const;
  [[nodiscard]] std::size_t item_count() const { return reported_.size(); }

 private:
  using Key = std::pair<ActorId, ListId>;
  struct ReportedItem {
    Key key{};
    Values values{};
  };

  void read(const ItemView& item, const ListKind& list);
  void check_item(const Event& event, const ItemView& item, const EntityHistory& holder, const ListKind& list);
  std::size_t check_list(const EntityHistory& holder, const ListKind& list, std::span<const ItemView> items);
  [[nodiscard]] bool may_have(const ItemHistory& item, Tick tick) const;
  [[nodiscard]] bool agrees(const ItemHistory& item, const Values& mirrored, Tick tick) const;

  AuditContext& context_;
  std::unordered_map<ItemId, ReportedItem> reported_;
  std::map<Key, std::size_t> sizes_;  ///< Only for the lists that are not empty.
  std::map<Key, EventKind> in_poll_;  ///< The last event of each list in this poll.
  Values values_;
};

}  // namespace tidepool::testing
