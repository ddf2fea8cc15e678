// Holds one client's lists and character parts to the model.
#pragma once

#include <map>

#include "tools/soak/audit/audit_context.hpp"

namespace tidepool::testing {

class ListAuditor {
 public:
  explicit ListAuditor(AuditContext& context) : context_(context) {}

  /// For each event of a list, in their order.
  void check_batch(const Event& event);
  void end_poll();
  /// The lists in the mirror are as their events have told.
  void check_mirror();
  /// They are the server's of the model's last tick. A difference is a violation of `check`.
  void check_equal(SoakCheck check) const;
  [[nodiscard]] std::size_t item_count() const { return told_.size(); }

 private:
  using Key = std::pair<ActorId, ListId>;
  struct Told {
    Key key{};
    Values values{};
  };

  void read(const ItemView& item, const ListKind& list);
  void check_item(const Event& event, const ItemView& item, const Biography& holder, const ListKind& list);
  std::size_t check_list(const Biography& holder, const ListKind& list, std::span<const ItemView> items);
  [[nodiscard]] bool may_have(const ItemBiography& item, Tick tick) const;
  [[nodiscard]] bool agrees(const ItemBiography& item, const Values& mirrored, Tick tick) const;

  AuditContext& context_;
  std::unordered_map<ItemId, Told> told_;
  std::map<Key, std::size_t> sizes_;  ///< Of the lists that are not empty.
  std::map<Key, EventKind> in_poll_;  ///< The last event of each list in this poll.
  Values values_;
};

}  // namespace tidepool::testing
