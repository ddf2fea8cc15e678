// Congestion control: estimates from acks the rate that one client's link can carry. docs/protocol.md has the rules.
#pragma once

#include "common/protocol/state_packet.hpp"

namespace tidepool::detail {

/// Measures the link in rounds of at least 250 ms. It cuts the rate after a round that shows queueing or extra loss,
/// and otherwise raises it.
class Congestion {
 public:
  /// The rate is in bytes a tick. It starts at `ceiling`, and stays there unless it `follows` the link.
  Congestion(double ceiling, int tick_rate, bool follows)
      : rate_(ceiling), tick_rate_(tick_rate), follows_(follows), ceiling_(ceiling) {}

  /// Slow start: lowers the rate, which then doubles in each round trip until a queue begins to build.
  void start_slowly();

  /// In bytes a tick.
  [[nodiscard]] double rate() const { return rate_; }

  /// Call it for the first ack of each packet.
  void count_arrival(std::size_t bytes) {
    round_.bytes += static_cast<std::uint32_t>(bytes);
    ++round_.arrived;
    if (starting_) new_bytes_ += static_cast<std::uint32_t>(bytes);
  }
  /// Call it after `count_arrival`, for an ack of a newer packet than any before. `next` is the next to be sent.
  void on_ack(Sequence newest, Tick round_trip, Tick now, Sequence next) {
    round_.least_trip = std::min(round_.least_trip, round_trip);
    if (starting_) speed_up(round_trip);
    if (now >= round_.earliest_end && follows_) end_round(newest, round_trip, now, next);
  }

 private:
  struct Round {
    Tick earliest_end = 0;
    Tick least_trip = kMaxTick;
    std::uint32_t bytes = 0;
    std::uint32_t arrived = 0;
  };
  struct Losses {
    double sent = 0;
    double lost = 0;

    [[nodiscard]] double fraction() const { return sent > 0 ? lost / sent : 0; }
  };
  enum class Cut : std::uint8_t { none, for_delay, for_loss };

  void speed_up(Tick round_trip);
  void end_round(Sequence newest, Tick round_trip, Tick now, Sequence next);
  void note_trip(Tick trip, Tick now);
  void begin_round(Sequence newest, Tick round_trip, Tick now);
  /// Each is true if it has cut the rate. `delivered` is in bytes a tick, and `queue` in seconds.
  bool judge_delay(double delivered, double queue);
  bool judge_loss(double delivered, Losses losses);
  void cut(Cut why, double rate);
  void undo_cut();
  void grow();

  double rate_;
  Round round_;
  int tick_rate_;
  bool follows_;
  bool starting_ = false;
  std::uint32_t new_bytes_ = 0;  ///< While it is starting: what has arrived since the last ack.

  double ceiling_;
  Tick round_began_ = 0;  ///< Zero between rounds.
  Sequence round_after_ = 0;
  Sequence first_after_cut_ = 0;  ///< Packets before this one say nothing of the present rate.
  Tick base_trip_ = kMaxTick;     ///< The round trip when our packets cause no queue.
  Tick span_trip_ = kMaxTick;     ///< The least in the span that ends at `span_ends_`.
  Tick span_ends_ = 0;
  double base_loss_ = 0;  ///< The fraction that the link loses at any rate.
  Losses last_losses_;
  Cut cut_ = Cut::none;  ///< Whether the last round cut the rate, and why.
  double rate_before_cut_ = 0;
  double trouble_at_cut_ = 0;    ///< The queue, or the fraction lost.
  double capacity_ = 0;          ///< What arrived while the link was full.
  double rate_before_loss_ = 0;  ///< The rate before loss cut it. Zero once a queue has shown the link to be narrow.
  bool cut_in_vain_ = false;
  double growth_ = 0;
};

}  // namespace tidepool::detail
