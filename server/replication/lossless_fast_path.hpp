// Skips the bookkeeping of each subscription while a client's link loses nothing.
#pragma once

#include "server/replication/subscription_table.hpp"

namespace tidepool::detail {

/// It is active while every block goes out in its own tick and every packet arrives, which is nearly always. The keys
/// of each subscription then follow from the records in flight. So they are not kept up to date, and an ack touches no
/// subscription. They are rebuilt at the first loss or delay.
class LosslessFastPath {
 public:
  /// It is not `allowed` if far cells have a lower rate, since those are held back on purpose.
  explicit LosslessFastPath(bool allowed) : allowed_(allowed) {}

  [[nodiscard]] bool active() const { return active_; }
  /// Call it after each tick. `clean` says that every change went out, and only once.
  void end_frame(bool clean, const SentPacketWindow& window);
  /// Leaves the fast path, with the keys of every subscription up to date.
  void leave(SubscriptionTable& subscriptions, const SentPacketWindow& window, Tick now) {
    clean_from_ = kNever;
    if (std::exchange(active_, false)) rebuild_keys({}, subscriptions, window, now);
  }

  /// Brings the keys of one subscription, or of all, up to date.
  static void rebuild_keys(std::optional<std::uint32_t> only, SubscriptionTable& subscriptions,
                           const SentPacketWindow& window, Tick now);
  /// Does what `SendScheduler::find_due` does, without reading any keys.
  static DueScan find_due(SubscriptionTable& subscriptions, const SentPacketWindow& window,
                          std::vector<std::uint32_t>& due, Tick now);

 private:
  static constexpr Sequence kNever = std::numeric_limits<Sequence>::max();

  Sequence clean_from_ = kNever;  ///< This packet and all later ones are of clean frames.
  bool active_ = false;
  bool allowed_;
};

}  // namespace tidepool::detail
