// One client's side of replication: the arrays that it reads, what it has of each, and what to send it next.
#pragma once

#include <functional>

#include "common/recording/keyframe.hpp"
#include "server/replication/frame_writer.hpp"
#include "server/replication/page.hpp"
#include "tidepool/settings.hpp"

namespace tidepool::detail {

struct ReplicationStats {
  std::uint64_t lost_packets = 0;
  std::uint64_t repairs = 0;
  std::uint64_t deferred_frames = 0;
  std::uint64_t dropped_events = 0;
};

/// What matters most to a player.
struct Focus {
  Vec3 eye{};
  const Page* pawn_page = nullptr;  ///< Lists its pawn, or the actor that it looks from.
};

class ClientReplicator {
 public:
  /// What the feeds of one server share.
  struct Shared {
    const Catalog& catalog;
    Scratch& scratch;
    std::function<Focus(PlayerId)> focus_of;
    float view_reach = 0;        ///< Metres: the furthest that a cell in view can be.
    bool reliable_tick = false;  ///< A match ends with this tick, and sinks deliver its packets for certain.
    ReplicationStats stats{};
    std::vector<std::uint32_t> due{};
    Bytes farewells{};  ///< Where a feed closes up its own.
  };

  /// How much of a feed, from its start, every tick touches.
  static constexpr std::size_t kBusyBytes = 6 * kCacheLine;
  static constexpr std::size_t kFarewellBytes = 16 << 10;
  static constexpr std::size_t kSpareFarewells = 4096;

  /// `max_bytes` is the largest packet that `sink` takes.
  ClientReplicator(PlayerId player, PacketSink& sink, std::size_t max_bytes, const ServerSettings& settings,
                   Shared& shared);

  [[nodiscard]] PlayerId player() const { return player_; }
  [[nodiscard]] Sequence next_sequence() const { return flight_.next_sequence(); }
  [[nodiscard]] const SentPacketWindow& flight() const { return flight_; }
  /// Bytes a second. Unset if there is no limit.
  [[nodiscard]] std::optional<double> budget() const;

  /// Returns the array's handle.
  std::uint32_t subscribe(Page& page, Tick now);
  /// The page must be sealed.
  void unsubscribe(std::uint32_t handle, Tick now);
  /// The array has changed in this tick. There is no need if it changed in the tick before, or has lines that moved.
  void wake(std::uint32_t handle) { awake_[handle / 64] |= std::uint64_t{1} << handle % 64; }

  /// An event for this tick's `send`. Its bytes must last until then.
  void post(ByteView record, bool reliable, Tick now);

  /// A report on inputs, for this tick's `send`.
  void report(ByteView record);

  void on_ack(const Ack& ack, Tick now) {
    flight_.on_ack(ack, now);
    if (ack.ping) ping_ = ack.ping;
  }
  /// Starts the array again from nothing. False if it has left the view since, or is being sent whole already.
  bool send_whole(const Mismatch& report, Tick now);
  /// Whether the client answers, but leaves far more farewells unacknowledged than any view could give.
  [[nodiscard]] bool hoards_farewells() const { return parting_ > kSpareFarewells + std::size_t{2} * most_in_view_; }
  void set_max_bytes(std::size_t max_bytes) { max_bytes_ = max_bytes; }
  /// While paused, news piles up as it does behind the budget. A feed starts paused.
  void set_paused(bool paused) { paused_ = paused; }
  /// A client that is in no level gets no event about an actor.
  void set_blind(bool blind) { blind_ = blind; }
  [[nodiscard]] bool blind() const { return blind_; }
  void prefetch_for_ack() const;
  void prefetch() const;
  /// Call it once in every tick, after the pages are sealed.
  void send(Tick now);
  /// After `send`: all that it reads. Nothing if it has left news for later.
  [[nodiscard]] std::optional<KeyframeWriter> keyframe(Tick now) const;

 private:
  static constexpr Sequence kNotCalm = std::numeric_limits<Sequence>::max();
  static constexpr std::size_t kUsualRecordOverhead = 3;

  /// What was sent in the tick before, and is to be sent once more.
  enum class Repeat : std::uint8_t { nothing, step, patch };

  /// One stay of one array in the view. A handle is not used again until the client has acknowledged the farewell, so
  /// acks and blocks from one stay can never be taken for another's.
  struct PageSubscription {
    Page* page = nullptr;  ///< Null once it has left the view.
    Tick acked = kNoKey;   ///< The client has applied this much.
    Tick sent = kNoKey;    ///< It will have this much if everything in flight arrives.
    Tick owed = 0;         ///< The client may lack news from this tick on. Zero if it lacks none.
    Sequence last_sent = 0;
    Sequence repaired = 0;  ///< Trouble with packets before this one has been dealt with.
    Tick entered = 0;
    Tick confirmed = 0;        ///< When the client was last told that it has not changed.
    std::uint32_t waited = 0;  ///< Ticks for which it has been held back.
    float rank = 0;            ///< While the due are ordered.
    Repeat repeat = Repeat::nothing;
    bool farewell_due = false;
    bool restarting = false;  ///< Until it is acknowledged whole, acks of packets before `repaired` do not count.
    bool distant = false;     ///< It has been held back for the lower rate of far cells.
  };

  struct Farewell {
    Tick tick = 0;
    std::size_t first_byte = 0;  ///< In `farewell_bytes_`.
    std::size_t size = 0;
  };

  struct Survey {
    Tick settled;
    std::size_t bytes = 0;  ///< A guess at what is due.
    bool lively = false;
    bool holding = false;  ///< News of far cells waits, and is not due.
  };

  template <class Visit>
  void for_each_awake(Visit visit) const {
    for (std::size_t word = 0; word < awake_.size(); ++word) {
      for_each_bit(awake_[word], [&](std::size_t bit) { visit(static_cast<std::uint32_t>(word * 64 + bit)); });
    }
  }
  void let_sleep(std::uint32_t handle) { awake_[handle / 64] &= ~(std::uint64_t{1} << handle % 64); }

  // In feed.cpp: stays, and what acks and losses do to them.
  void keep_farewell(std::uint32_t handle, Tick now, ByteView block);
  void free_handle(std::uint32_t handle);
  void resolve(Tick now);
  void settle(const SentRecord& cargo, Tick key, bool arrived);
  void repair(PageSubscription& reading, Sequence cause);

  // In feed_calm.cpp.
  Survey survey_calmly(Tick now);
  void write_calmly(FrameWriter& frame, Tick now);
  /// Brings the keys of one reading, or of all, up to date.
  void reckon_keys(std::optional<std::uint32_t> only, Tick now);
  void end_calm(Tick now);
  /// After each tick's frame, or its lack. `clean` says that all news has gone out, once.
  void note_frame(bool clean);

  // In feed_frame.cpp.
  Survey survey(Tick now);
  void survey_reading(std::uint32_t handle, Survey& found, Tick now);
  [[nodiscard]] bool has_events() const { return has_mail_ && (!unreliable_.empty() || !reports_.empty()); }
  void send_frame(Tick now);
  [[nodiscard]] bool outlasts_match(std::uint32_t handle) const;
  void resend_results(Tick now);
  void write_results(FrameWriter& frame, Tick now);
  void write_frame(const Survey& found, Tick now, bool stalled);
  [[nodiscard]] bool fits(const FrameWriter& frame) const {
    return static_cast<double>(frame.byte_count()) < allowance_ + kMaxHeaderBytes && flight_.has_room();
  }
  /// Both leave in `due` what they do not write.
  void write_own(FrameWriter& frame, Tick now);
  void write_due(FrameWriter& frame, Tick now, bool twice);
  /// For all that is due. True if the client then lacks news.
  bool defer_due();
  void write_reading(FrameWriter& frame, std::uint32_t handle, Tick now, bool twice);
  void write_catch_up(FrameWriter& frame, std::uint32_t handle, Tick now, bool twice);
  void write_step(FrameWriter& frame, std::uint32_t handle, const KeyedArray::Step& step, Tick now,
                  SentRecord::Kind kind);

  // In feed_priority.cpp.
  [[nodiscard]] bool is_own(std::uint32_t handle) const;
  [[nodiscard]] float distance_to(const Page& page) const;
  /// Null is a farewell.
  [[nodiscard]] float weight_of(const Page* page) const;
  void order_due(Tick now, bool tight);
  /// Whether the array's news is to wait for the next tick of far cells.
  [[nodiscard]] bool waits_for_distance(const PageSubscription& reading, Tick now) const;

  // In feed_mail.cpp.
  void send_reliable(Tick now);
  void write_events(FrameWriter& frame);
  void write_loose(FrameWriter& frame, Tick now, bool tight);

  PlayerId player_;
  bool blind_ = false;
  PacketSink& sink_;
  std::size_t max_bytes_;
  Shared& shared_;
  /// By handle: the array, from when the client may know the handle until it leaves the view.
  std::vector<const KeyedArray*> followed_;
  /// A bit for each handle that has unacknowledged news or moving lines. The others cost nothing.
  std::vector<std::uint64_t> awake_;
  double allowance_ = 0;
  double own_allowance_ = 0;  ///< The part of it that the player's own arrays have first call on.
  Tick joined_ = 0;
  Tick lively_until_ = 0;
  std::uint64_t counted_losses_ = 0;
  Sequence calm_from_ = kNotCalm;  ///< This packet and the later ones hold only news that went out at once.
  std::uint32_t parting_ = 0;      ///< Handles whose farewell is not yet acknowledged.
  std::uint32_t most_in_view_ = 0;
  std::uint32_t far_ticks_;  ///< One, unless far cells have a lower rate.
  bool calm_ = false;        ///< The keys of followed arrays are not kept: see feed_calm.cpp.
  bool behind_ = false;      ///< The last frame left news for later.
  bool paused_ = true;
  bool lost_fragment_ = false;
  bool has_mail_ = false;
  std::optional<std::uint8_t> ping_;
  SentPacketWindow flight_;

  std::vector<PageSubscription> readings_;
  std::vector<std::uint32_t> free_handles_;
  std::vector<Farewell> farewells_;  ///< By handle, for those that have left the view.
  Bytes farewell_bytes_;
  float far_distance_;
  Focus focus_;    ///< Of this tick, if the budget is short or far cells have a lower rate.
  Bytes reports_;  ///< Each after its length.
  Tick reported_ = 0;
  Bytes reliable_;
  std::vector<ByteView> unreliable_;
};

}  // namespace tidepool::detail
