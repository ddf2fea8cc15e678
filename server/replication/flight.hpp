// One client's packets in flight: what each carried, and whether it arrived. All times are in ticks.
#pragma once

#include "common/base/reserve.hpp"
#include "common/wire/client_packet.hpp"

namespace tidepool::detail {

/// One record of a packet.
struct Cargo {
  enum class Kind : std::uint32_t {
    block,
    repeated_block,  ///< It is to be sent once more in the next tick.
    fragment,        ///< Of the `block` that follows its last fragment.
    farewell,
  };

  Tick from = 0;  ///< The key that the client needs to apply it.
  Tick to = 0;    ///< The key that it then has.
  std::uint32_t handle = 0;
  Kind kind = Kind::block;
};

class Flight {
 public:
  Flight(Sequence first, int tick_rate) : first_(first), newest_acked_(first - 1), tick_rate_(tick_rate) {
    constexpr std::size_t kUsualPackets = 64, kUsualCargo = 1024;
    make_room(packets_, kUsualPackets);
    make_room(cargo_, kUsualCargo);
  }

  [[nodiscard]] Sequence next_sequence() const { return first_ + static_cast<Sequence>(packets_.size()); }
  /// Whether the largest block could still be sent without overrunning the client's window.
  [[nodiscard]] bool has_room() const { return packets_.size() < kPacketWindow - 256; }

  /// What a tick that settles and sends `count` records will touch.
  void prefetch(std::size_t count) const {
    cargo_.prefetch(0, count);
    cargo_.prefetch(cargo_.size(), count);
    packets_.prefetch(0, packets_.size() + 1);
    detail::prefetch(&sent_at_[static_cast<std::size_t>(next_sequence() & (kPacketWindow - 1))]);
  }

  /// Goes into the packet that is being filled.
  void load(const Cargo& cargo) {
    cargo_.push_back(cargo);
    ++loaded_;
  }
  void launch(Tick now, Tick settled);
  void on_ack(const Ack& ack, Tick now);

  /// Calls `outcome(cargo, sequence, arrived)` for each packet whose fate is known, strictly in the order sent.
  template <class Outcome>
  void resolve(Tick now, Outcome outcome) {
    while (!packets_.empty() && (packets_.front().acked || overdue(now))) {
      const Packet packet = packets_.front();
      packets_.pop_front();
      for (std::uint32_t i = 0; i < packet.cargo_count; ++i) {
        outcome(cargo_.front(), first_, packet.acked);
        cargo_.pop_front();
      }
      ++first_;
      if (!packet.acked) note_loss(now);
    }
  }

  /// The client has answered nothing for a long time, so that sending it state is a waste.
  [[nodiscard]] bool stalled(Tick now) const;
  /// Nothing that has been sent needs an answer any more.
  void rest() { unanswered_since_ = 0; }
  [[nodiscard]] bool lossy(Tick now) const { return now < lossy_until_; }
  /// From the newest packet that the client is known to have.
  [[nodiscard]] Tick known_tick() const { return known_tick_; }
  [[nodiscard]] Tick known_settled() const { return known_settled_; }
  [[nodiscard]] std::uint64_t losses() const { return losses_; }
  /// Negative until the first ack.
  [[nodiscard]] float round_trip() const { return round_trip_; }

 private:
  struct Packet {
    Tick sent = 0;
    Tick settled = 0;
    std::uint32_t cargo_count = 0;
    bool acked = false;
  };

  [[nodiscard]] bool overdue(Tick now) const;
  [[nodiscard]] float timeout() const;
  void note_loss(Tick now);
  void sample_round_trip(float ticks);

  Ring<Packet> packets_;
  Ring<Cargo> cargo_;
  std::uint32_t loaded_ = 0;
  Sequence first_;
  Sequence newest_acked_;
  int tick_rate_;
  float round_trip_ = -1;  ///< Negative until the first sample.
  float variation_ = 0;
  Tick unanswered_since_ = 0;
  Tick lossy_until_ = 0;
  Tick known_tick_ = 0;
  Tick known_settled_ = 0;
  std::uint64_t losses_ = 0;
  /// The low bits of the tick at which each packet was sent. An ack that comes after its packet was given up still
  /// measures the round trip, or a timeout that is too short would stay so.
  std::array<std::uint16_t, kPacketWindow> sent_at_{};
};

}  // namespace tidepool::detail
