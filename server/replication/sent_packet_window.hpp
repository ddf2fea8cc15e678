// Tracks one client's packets in flight: what each carried, and whether it arrived. All times are in ticks.
#pragma once

#include "common/protocol/client_packet.hpp"
#include "server/replication/congestion.hpp"
#include "server/replication/path_mtu.hpp"
#include "server/replication/redundancy.hpp"

namespace tidepool::detail {

/// What the server remembers of one record in a sent packet, to apply its ack or its loss later.
struct SentRecord {
  enum class Kind : std::uint8_t {
    block,
    repeated_block,  ///< It is to be sent once more in the next tick.
    fragment,        ///< A piece of a large block. The block's own record follows its last piece.
    unsubscribe,
  };

  Tick from = 0;          ///< The key that the client needs to apply it.
  std::uint32_t age = 0;  ///< The key that it gives is this many ticks before the packet's tick.
  std::uint32_t handle : 24 = 0;
  Kind kind : 8 = Kind::block;

  static SentRecord of(std::uint32_t handle, Kind kind, Tick from = 0, std::uint32_t age = 0) {
    return {from, age, handle & 0xffffff, kind};
  }
};
static_assert(kMaxHandles <= 1 << 24);

/// Turns acks into the fate of each packet, in the order sent. It also measures the round trip, and feeds congestion
/// control, the choice of redundancy and the path's size limit.
class SentPacketWindow {
 public:
  struct Packet {
    Tick sent = 0;
    Tick settled = 0;
    std::uint16_t record_count = 0;
    std::uint16_t bytes = 0;
    bool has_unsubscribe = false;
    bool acked = false;
  };

  SentPacketWindow(Sequence first, int tick_rate, const Congestion& congestion)
      : first_(first),
        newest_acked_(first - 1),
        tick_rate_(tick_rate),
        redundancy_(tick_rate),
        congestion_(congestion),
        path_(tick_rate) {
    constexpr std::size_t kUsualPackets = 64, kUsualRecords = 1024;
    packets_.reserve(kUsualPackets);
    records_.reserve(kUsualRecords);
  }

  /// The sequence of the oldest packet in flight, or the next one if there is none.
  [[nodiscard]] Sequence first_sequence() const { return first_; }
  [[nodiscard]] Sequence next_sequence() const { return first_ + static_cast<Sequence>(packets_.size()); }
  /// Whether the largest block could still be sent without overrunning the client's window.
  [[nodiscard]] bool has_room() const { return packets_.size() < kPacketWindow - 256; }

  /// Prefetches what a tick that sends `count` records will touch.
  void prefetch(std::size_t count) const {
    records_.prefetch(records_.size(), count);
    packets_.prefetch(0, packets_.size() + 1);
  }

  /// Notes a record of the packet that is being filled.
  void add_record(const SentRecord& record) {
    records_.push_back(record);
    ++unsent_records_;
    unsent_unsubscribe_ |= record.kind == SentRecord::Kind::unsubscribe;
  }
  void on_sent(Tick now, Tick settled, std::size_t bytes);
  void on_ack(const Ack& ack, Tick now);

  /// The oldest packet if its fate is known, and otherwise null. It is lost unless it is `acked`.
  [[nodiscard]] const Packet* decided(Tick now) const {
    return !packets_.empty() && (packets_.front().acked || overdue(now)) ? &packets_.front() : nullptr;
  }
  /// The records of all packets in flight, oldest first.
  [[nodiscard]] const SentRecord& record(std::size_t index) const { return records_[index]; }
  /// Forgets the packet that is `decided`.
  void retire(Tick now) {
    const Packet& packet = packets_.front();
    if (packet.acked) {
      path_.on_arrived(packet.bytes, now);
    } else {
      give_up(now);
    }
    records_.pop_front(packet.record_count);
    packets_.pop_front();
    ++first_;
  }
  /// Calls `visit(record, tick of its packet)`, newest first. The packet that is being filled has the tick `now`.
  template <class Visit>
  void for_each_record_backwards(Tick now, Visit visit) const {
    std::size_t place = records_.size();
    for (std::size_t i = 0; i < unsent_records_; ++i) visit(records_[--place], now);
    for (std::size_t index = packets_.size(); index-- > 0;) {
      for (std::size_t i = 0; i < packets_[index].record_count; ++i) visit(records_[--place], packets_[index].sent);
    }
  }
  /// The tick of the oldest packet that has records. Zero if none has.
  [[nodiscard]] Tick oldest_record_tick() const {
    if (records_.empty()) return 0;
    std::size_t index = 0;
    while (packets_[index].record_count == 0) ++index;
    return packets_[index].sent;
  }

  /// The client has answered nothing for a long time, so that sending it state is a waste.
  [[nodiscard]] bool stalled(Tick now) const {
    return unanswered_since_ != 0 && now - unanswered_since_ > tick_rate_ &&
           static_cast<float>(now - unanswered_since_) > 2 * timeout();
  }
  /// Says that nothing sent so far needs an ack, so that the client's silence is not taken for a stall.
  void expect_no_ack() { unanswered_since_ = 0; }
  /// Call it in each tick, once the fates of packets are applied.
  void choose_redundancy() {
    redundancy_.update(std::exchange(tick_packets_, 0), std::exchange(tick_bytes_, 0), round_trip_);
  }
  [[nodiscard]] const Redundancy& redundancy() const { return redundancy_; }
  /// The tick and the `settled` of the newest packet that the client is known to have.
  [[nodiscard]] Tick known_tick() const { return known_tick_; }
  [[nodiscard]] Tick known_settled() const { return known_settled_; }
  [[nodiscard]] Sequence newest_acked() const { return newest_acked_; }
  [[nodiscard]] Tick newest_acked_tick() const { return newest_acked_tick_; }
  /// Only a later packet's ack shows a loss. A timeout may mean no more than that the client has not polled.
  [[nodiscard]] std::uint64_t losses() const { return losses_; }
  [[nodiscard]] const PathMtu& path() const { return path_; }
  /// The bytes a tick that the link is taken to carry.
  [[nodiscard]] double rate() const { return congestion_.rate(); }

 private:
  /// A packet that has timed out. A late ack of it still measures the link, so that a short timeout can grow.
  struct GivenUp {
    std::uint16_t sent = 0;   ///< The low bits of the tick.
    std::uint16_t bytes = 0;  ///< Zero once it has turned out to have arrived.
  };

  [[nodiscard]] bool overdue(Tick now) const;
  [[nodiscard]] float timeout() const;
  void give_up(Tick now);
  void take_range(Ack::Range range, Tick now);
  void count_loss(Sequence sequence);
  [[nodiscard]] Tick age_of(Sequence sequence, Tick now) const;
  void sample_round_trip(float ticks);

  Ring<Packet> packets_;
  Ring<SentRecord> records_;
  std::uint16_t unsent_records_ = 0;
  bool unsent_unsubscribe_ = false;
  std::uint8_t rebuilt_ = 0;  ///< As the newest ack had it.
  Sequence first_;
  Sequence newest_acked_;
  int tick_rate_;
  float round_trip_ = -1;  ///< Negative until the first sample.
  float variation_ = 0;
  float ack_gap_ = 0;  ///< The ticks that one ack has lately covered: long for a client that seldom polls.
  Tick unanswered_since_ = 0;
  std::uint32_t tick_packets_ = 0, tick_bytes_ = 0;
  Tick known_tick_ = 0;
  Tick newest_acked_tick_ = 0;
  Tick known_settled_ = 0;
  Redundancy redundancy_;
  Congestion congestion_;
  PathMtu path_;
  std::uint64_t losses_ = 0;
  Sequence last_lost_ = -2;
  std::array<GivenUp, kPacketWindow> given_up_{};
};

}  // namespace tidepool::detail
