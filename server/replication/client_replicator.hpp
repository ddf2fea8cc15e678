// Replicates to one client: takes its acks, and sends it one frame of packets in each tick.
#pragma once

#include "common/recording/keyframe.hpp"
#include "server/replication/event_channel.hpp"
#include "server/replication/lossless_fast_path.hpp"
#include "server/replication/send_scheduler.hpp"

namespace tidepool::detail {

/// Each tick applies acks and losses to the `SubscriptionTable`, has the `LosslessFastPath` or else the `SendScheduler`
/// find the pages that are due, and has the `EventChannel` and a `FrameAssembler` write what the `SendBudget` allows.
class ClientReplicator {
 public:
  /// How many of its first bytes hold all that a tick on the fast path touches.
  static constexpr std::size_t kBusyBytes = 8 * kCacheLine;

  /// `max_bytes` is the largest packet that `sink` takes.
  ClientReplicator(PlayerId player, PacketSink& sink, std::size_t max_bytes, const ServerSettings& settings,
                   ReplicationContext& context);
  ClientReplicator(const ClientReplicator&) = delete;
  ClientReplicator& operator=(const ClientReplicator&) = delete;

  [[nodiscard]] PlayerId player() const { return player_; }
  /// The player whose view it has: its own, unless it spectates. Only `PageTable::set_viewer` changes it.
  [[nodiscard]] PlayerId viewer() const { return viewer_; }
  void set_viewer(PlayerId viewer, Tick now) {
    viewer_ = viewer;
    view_since_ = now;
  }
  [[nodiscard]] Sequence next_sequence() const { return window_.next_sequence(); }
  [[nodiscard]] const SentPacketWindow& window() const { return window_; }
  /// In bytes a second. Unset if there is no limit.
  [[nodiscard]] std::optional<double> budget() const;

  /// Returns the subscription's handle.
  std::uint32_t subscribe(Page& page, Tick now);
  /// The page's delta for this tick must have been encoded.
  void unsubscribe(std::uint32_t handle, Tick now);
  /// Says that the page changed in this tick. There is no need if it changed in the tick before, or had moving actors.
  void on_page_changed(std::uint32_t handle) { subscriptions_.set_pending(handle); }
  /// Says that the page can no longer tell of an entity that left it at `moved`. A client that has not heard cannot
  /// know that it lacks that entity, so it is not called complete through an earlier tick.
  void on_move_forgotten(std::uint32_t handle, Tick moved);
  [[nodiscard]] bool hoards_unsubscribes() const { return subscriptions_.hoards_unsubscribes(); }

  /// Queues an event for this tick's `send`. Its bytes must last until then.
  void post(ByteView record, bool reliable, Tick now) {
    events_queued_ = true;
    events_.post(record, reliable, now);
  }
  /// Queues a report on the client's inputs for this tick's `send`.
  void report(ByteView record) {
    events_queued_ = true;
    events_.report(record);
  }

  void on_ack(const Ack& ack, Tick now) {
    window_.on_ack(ack, now);
    if (ack.ping) ping_ = ack.ping;
  }
  /// Sends a page whole after a checksum mismatch. False if it has left the view since, or is being sent whole already.
  bool send_whole(const Mismatch& report, Tick now);
  void set_max_bytes(std::size_t max_bytes) { max_bytes_ = max_bytes; }
  /// While it is paused, changes pile up as they do when the budget is short. It starts paused.
  void set_paused(bool paused) { paused_ = paused; }
  /// A client that is in no level gets no events about actors.
  void set_outside_level(bool outside) { outside_level_ = outside; }
  [[nodiscard]] bool outside_level() const { return outside_level_; }
  void prefetch_for_ack() const;
  void prefetch() const;
  /// Call it once in every tick, after the pages' deltas are encoded.
  void send(Tick now);
  /// After `send`: a snapshot of every subscribed page, for a recording. Unset if some change has not been sent yet.
  [[nodiscard]] std::optional<KeyframeWriter> keyframe(Tick now) const;

 private:
  [[nodiscard]] bool has_unreliable() const { return events_queued_ && events_.has_unreliable(); }
  [[nodiscard]] bool copies() const { return window_.redundancy().copies(); }
  void leave_fast_path(Tick now) { fast_path_.leave(subscriptions_, window_, now); }
  void resolve_packets(Tick now);
  void resend_match_results(Tick now);
  DueScan find_due(Tick now);
  void send_frame(Tick now);
  void write_frame(const DueScan& found, Tick now, bool stalled);
  /// Has the frame send parity after each `group` packets, or none if that is zero.
  void protect(FrameWriter& frame, std::size_t group, std::size_t expected_bytes);
  void write_pages(FrameWriter& frame, Tick now, bool over_budget, bool own_first);

  PlayerId player_;
  bool outside_level_ = false;
  bool paused_ = true;
  bool behind_ = false;         ///< The last frame left changes for later.
  bool sent_parity_ = false;    ///< The last frame did, so `parity_` may have an open group.
  bool events_queued_ = false;  ///< Saves a cache miss on `events_` in ticks that have none.
  std::optional<std::uint8_t> ping_;
  PacketSink& sink_;
  std::size_t max_bytes_;
  ReplicationContext& context_;
  Tick view_since_ = 0;
  Tick last_busy_ = 0;
  std::uint64_t counted_losses_ = 0;
  SendBudget budget_;
  LosslessFastPath fast_path_;
  SubscriptionTable subscriptions_;
  SentPacketWindow window_;

  SendScheduler scheduler_;
  EventChannel events_;
  PlayerId viewer_ = player_;
  ParityWriter parity_;
};

}  // namespace tidepool::detail
