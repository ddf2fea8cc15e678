// Writes a client's due pages into one tick's frame: for each, deltas, a catch-up snapshot or an unsubscribe.
#pragma once

#include "server/replication/frame_writer.hpp"
#include "server/replication/send_budget.hpp"
#include "server/replication/send_scheduler.hpp"

namespace tidepool::detail {

/// Whether a page is in no cell. What is in a cell ends with its match, which the client knows without being told.
inline bool outlasts_match(const Page* page) { return page != nullptr && !page->group->region->centre; }

/// Lasts for one frame. Each function takes the handles that it writes out of `ReplicationContext::due`.
class FrameAssembler {
 public:
  FrameAssembler(FrameWriter& frame, SubscriptionTable& subscriptions, SendBudget& budget, ReplicationContext& context,
                 Tick now)
      : frame_(frame), subscriptions_(subscriptions), budget_(budget), context_(context), now_(now) {}

  /// For the lossless fast path: copies this tick's delta of each page, and updates no keys.
  void write_latest_deltas();
  /// For a match's last tick: writes the pages that outlast it whatever the budget, since the next tick resets them.
  void write_match_results();
  /// Writes the player's own pages from their part of the budget, so that they do not wait for other pages' debt.
  void write_own(const SendScheduler& scheduler);
  /// Writes pages in order until the budget is spent. With `twice`, each is sent again in the next tick.
  void write_due(bool twice);

 private:
  using Repeat = PageSubscription::Repeat;

  [[nodiscard]] bool has_room() const {
    return static_cast<double>(frame_.byte_count()) < budget_.total + kMaxHeaderBytes && frame_.window_has_room();
  }
  void write_page(std::uint32_t handle, bool twice);
  void write_catch_up(std::uint32_t handle, bool twice);
  void write_delta(std::uint32_t handle, const KeyedArray::Delta& delta,
                   SentRecord::Kind kind = SentRecord::Kind::block);

  FrameWriter& frame_;
  SubscriptionTable& subscriptions_;
  SendBudget& budget_;
  ReplicationContext& context_;
  Tick now_;
};

}  // namespace tidepool::detail
