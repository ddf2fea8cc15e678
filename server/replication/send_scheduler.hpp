// Decides which of a client's pages are due in a tick, and which go first when the budget cannot carry them all.
#pragma once

#include "server/replication/subscription_table.hpp"
#include "tidepool/settings.hpp"

namespace tidepool::detail {

/// Fills and sorts `ReplicationContext::due`. docs/protocol.md has the weights, and the rules for far cells.
class SendScheduler {
 public:
  SendScheduler(PlayerId player, const ServerSettings& settings, SubscriptionTable& subscriptions,
                ReplicationContext& context);

  /// The ticks between two updates of a far cell. One, unless far cells have a lower rate.
  static std::uint32_t far_ticks(const ServerSettings& settings, int tick_rate);

  /// `behind` says that the last frame left changes for later.
  DueScan find_due(bool behind, Tick now);
  /// Call it in a tick that is over budget, before the functions below.
  void update_focus() { focus_ = context_.focus_of(player_); }
  /// Whether the page lists the player's pawn, or is for this player alone.
  [[nodiscard]] bool is_own(std::uint32_t handle) const;
  void sort_by_priority();
  void sort_oldest_first();

 private:
  void scan(std::uint32_t handle, DueScan& found, bool behind, Tick now);
  /// Whether the page's changes are to wait for the next update of far cells.
  [[nodiscard]] bool waits_for_distance(const PageSubscription& subscription, Tick now) const;
  [[nodiscard]] float distance_to(const Page& page) const;
  /// A null page stands for an unsubscribe.
  [[nodiscard]] float weight_of(const Page* page) const;

  PlayerId player_;
  SubscriptionTable& subscriptions_;
  ReplicationContext& context_;
  std::uint32_t far_ticks_;
  float far_distance_;
  Focus focus_;
};

}  // namespace tidepool::detail
