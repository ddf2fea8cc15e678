// The pages that one client is subscribed to, and how much of each it has been sent and has acknowledged.
#pragma once

#include "server/replication/replication_context.hpp"
#include "server/replication/sent_packet_window.hpp"

namespace tidepool::detail {

/// One page, from entering a client's view until the client acknowledges the unsubscribe.
struct PageSubscription {
  /// On a lossy link, what went out in the last tick and is to be sent once more.
  enum class Repeat : std::uint8_t { nothing, delta, snapshot };

  Page* page = nullptr;  ///< Null once it has left the view.
  Tick acked = kNoKey;   ///< The key that the client is known to have.
  Tick sent = kNoKey;    ///< The key that it will have if everything in flight arrives.
  Tick owed = 0;         ///< The client may lack changes from this tick on. Zero if it lacks none.
  Sequence last_sent = 0;
  Sequence repaired = 0;        ///< Losses of packets before this one have been repaired already.
  Tick entered = 0;             ///< When the page entered the view.
  Tick confirmed = 0;           ///< When the client was last told that the page has not changed.
  std::uint32_t waited = 0;     ///< Ticks for which the budget has held it back.
  std::uint32_t last_wait = 0;  ///< What `waited` was when it was last sent.
  float rank = 0;               ///< Its priority, while the due subscriptions are sorted.
  int losses = 0;               ///< In its present turn.
  Repeat repeat = Repeat::nothing;
  bool unsubscribe_due = false;
  bool restarting = false;  ///< It is being sent whole again, so acks of packets before `repaired` do not count.
  bool distant = false;     ///< It has been held back for the lower rate of far cells.

  /// Whether there are changes, or an unsubscribe, that have not been sent.
  [[nodiscard]] bool has_unsent() const { return page != nullptr ? sent < page->array.key() : unsubscribe_due; }
  /// After a loss it need not wait as long again, unless it is lost so often that it would starve the other pages.
  void keep_turn() {
    constexpr int kTriesInATurn = 8;
    losses = (losses + 1) % kTriesInATurn;
    if (losses != 0) waited += last_wait;
  }
  /// Assumes that nothing in flight will arrive.
  void rewind_to_acked() {
    sent = acked;
    repeat = Repeat::nothing;
  }
};

/// Subscriptions by handle, which is the id that packets use. A handle is reused only after the client has acknowledged
/// the unsubscribe, so a late packet or ack cannot be taken for the new subscription's.
class SubscriptionTable {
 public:
  static constexpr std::size_t kUnsubscribeBytes = 16 << 10;
  static constexpr std::size_t kSpareUnsubscribes = 4096;

  SubscriptionTable();

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(arrays_.size()); }
  [[nodiscard]] PageSubscription& operator[](std::uint32_t handle) { return subscriptions_[handle]; }
  [[nodiscard]] const PageSubscription& operator[](std::uint32_t handle) const { return subscriptions_[handle]; }
  /// The page's array from its first block until it leaves the view, and otherwise null. The fast path reads this.
  [[nodiscard]] const KeyedArray* known_array(std::uint32_t handle) const { return arrays_[handle]; }
  void mark_known(std::uint32_t handle, const KeyedArray& array) { arrays_[handle] = &array; }

  std::uint32_t add(Page& page, Tick now);
  /// Encodes the unsubscribe block, and keeps it until it is acknowledged.
  void remove(std::uint32_t handle, Tick now, ReplicationContext& context);
  [[nodiscard]] Record unsubscribe_record(std::uint32_t handle, Tick now) const;
  /// Whether far more unsubscribes are unacknowledged than any view could cause.
  [[nodiscard]] bool hoards_unsubscribes() const {
    return unsubscribing_ > kSpareUnsubscribes + std::size_t{2} * most_in_view_;
  }

  /// Applies the arrival or loss of a record of the window's oldest packet. `key` is the key that the record gives.
  /// Returns true if that starts a repair.
  bool resolve(const SentRecord& record, Tick key, bool arrived, const SentPacketWindow& window);
  /// Has the page sent whole again, from packet `next` on.
  void restart(std::uint32_t handle, Sequence next, Tick now);
  /// Leaves these for a later tick. Returns true if the client then lacks something.
  bool defer(std::span<const std::uint32_t> handles);

  /// A subscription is pending while it has unacknowledged changes or moving actors. A tick visits no others.
  void set_pending(std::uint32_t handle) { pending_[handle / 64] |= std::uint64_t{1} << handle % 64; }
  void clear_pending(std::uint32_t handle) { pending_[handle / 64] &= ~(std::uint64_t{1} << handle % 64); }
  template <class Visit>
  void for_each_pending(Visit visit) const {
    for (std::size_t word = 0; word < pending_.size(); ++word) {
      for_each_bit(pending_[word], [&](std::size_t bit) { visit(static_cast<std::uint32_t>(word * 64 + bit)); });
    }
  }
  /// Keeps pending those for which `keep` gives 1 and not 0. Returns true if there are any.
  template <class Keep>
  bool retain_pending(Keep keep) {
    std::uint64_t any = 0;
    for (std::size_t word = 0; word < pending_.size(); ++word) {
      std::uint64_t kept = 0;
      for_each_bit(pending_[word],
                   [&](std::size_t bit) { kept |= keep(static_cast<std::uint32_t>(word * 64 + bit)) << bit; });
      pending_[word] = kept;
      any |= kept;
    }
    return any != 0;
  }

  void prefetch() const {
    detail::prefetch(pending_.data());
    detail::prefetch(arrays_.data(), arrays_.size() * sizeof(void*));
  }

 private:
  struct Unsubscribe {
    Tick tick = 0;
    std::size_t first_byte = 0;  ///< In `unsubscribe_bytes_`.
    std::size_t size = 0;
  };

  void keep_unsubscribe(std::uint32_t handle, Tick now, ByteView block, Bytes& compacted);
  void free_handle(std::uint32_t handle);

  std::vector<const KeyedArray*> arrays_;
  std::vector<std::uint64_t> pending_;  ///< A bit for each handle.
  std::uint32_t unsubscribing_ = 0;     ///< Handles whose unsubscribe is not yet acknowledged.
  std::uint32_t most_in_view_ = 0;
  bool lost_fragment_ = false;
  std::vector<PageSubscription> subscriptions_;
  std::vector<std::uint32_t> free_handles_;
  std::vector<Unsubscribe> unsubscribes_;  ///< By handle.
  Bytes unsubscribe_bytes_;
};

/// What a scan of one client's pending subscriptions found. The due handles are in `ReplicationContext::due`.
struct DueScan {
  /// About what a record's header takes.
  static constexpr std::size_t kRecordOverhead = 3;

  Tick settled;           ///< The client has acknowledged everything through this tick.
  std::size_t bytes = 0;  ///< An estimate of what is due.
  bool busy = false;      ///< Something moves or is unacknowledged, so the client needs a packet header.
  bool holding = false;   ///< Changes in far cells are waiting, and are not due.
};

}  // namespace tidepool::detail
