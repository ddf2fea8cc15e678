#include "server/replication/sent_packet_window.hpp"

#include <cmath>
#include <utility>

namespace tidepool::detail {

void SentPacketWindow::on_sent(Tick now, Tick settled, std::size_t bytes) {
  packets_.push_back({now, settled, std::exchange(unsent_records_, 0), static_cast<std::uint16_t>(bytes),
                      std::exchange(unsent_unsubscribe_, false)});
  if (unanswered_since_ == 0) unanswered_since_ = now;
  ++tick_packets_;
  tick_bytes_ += static_cast<std::uint32_t>(bytes);
}

void SentPacketWindow::take_range(Ack::Range range, Tick now) {
  const Sequence oldest_unheard = std::max(newest_acked_ + 1, next_sequence() - kPacketWindow);
  for (Sequence sequence = std::max(range.first, oldest_unheard); sequence < std::min(range.last + 1, first_);
       ++sequence) {
    const std::size_t bytes = std::exchange(given_up_[window_place(sequence)].bytes, 0);
    congestion_.count_arrival(bytes);
    path_.on_arrived(bytes, now);
  }
  for (Sequence sequence = std::max(range.first, first_); sequence <= range.last; ++sequence) {
    Packet& packet = packets_[static_cast<std::size_t>(sequence - first_)];
    if (std::exchange(packet.acked, true)) continue;
    congestion_.count_arrival(packet.bytes);
    known_tick_ = std::max(known_tick_, packet.sent);
    known_settled_ = std::max(known_settled_, packet.settled);
  }
}

Tick SentPacketWindow::age_of(Sequence sequence, Tick now) const {
  return sequence >= first_ ? now - packets_[static_cast<std::size_t>(sequence - first_)].sent
                            : static_cast<std::uint16_t>(now - given_up_[window_place(sequence)].sent);
}

void SentPacketWindow::on_ack(const Ack& ack, Tick now) {
  if (ack.count == 0 || ack.ranges[0].last >= next_sequence()) return;
  for (std::size_t i = 0; i < ack.count && ack.ranges[i].last >= std::min(first_, newest_acked_ + 1); ++i)
    take_range(ack.ranges[i], now);
  const Sequence newest = ack.ranges[0].last;
  if (newest <= newest_acked_ || newest < next_sequence() - kPacketWindow) return;
  const Sequence oldest = std::max(std::exchange(newest_acked_, newest) + 1, next_sequence() - kPacketWindow);
  for (Sequence sequence = oldest; sequence < std::min(newest, first_); ++sequence) {
    if (given_up_[window_place(sequence)].bytes != 0) count_loss(sequence);
  }
  for (; rebuilt_ != ack.rebuilt; ++rebuilt_, ++losses_) redundancy_.count_loss(/*follows=*/false);
  const Tick trip = age_of(newest, now);
  newest_acked_tick_ = now - trip;
  // The first ack after an outage may have waited through all of it.
  if (!stalled(now)) {
    sample_round_trip(static_cast<float>(trip));
    ack_gap_ =
        std::max(ack_gap_ * 7 / 8, static_cast<float>(age_of(std::max(oldest, ack.ranges[0].first), now) - trip));
    congestion_.on_ack(newest, trip, now, next_sequence());
  }
  unanswered_since_ = 0;
}

/// Uses the gains of TCP's estimator.
void SentPacketWindow::sample_round_trip(float ticks) {
  if (round_trip_ < 0) {
    round_trip_ = ticks;
    variation_ = ticks / 2;
    return;
  }
  variation_ += (std::abs(ticks - round_trip_) - variation_) / 4;
  round_trip_ += (ticks - round_trip_) / 8;
}

/// A client answers only as often as it polls, and one ack may be lost.
float SentPacketWindow::timeout() const {
  return round_trip_ < 0 ? static_cast<float>(tick_rate_) : round_trip_ + 4 * variation_ + ack_gap_ + 2;
}

bool SentPacketWindow::overdue(Tick now) const {
  // The parity that rebuilds a packet may follow it by a tick.
  const auto waited = static_cast<float>(now - packets_.front().sent - (redundancy_.parity_group() > 0 ? 1 : 0));
  // Once a later packet has arrived, this one is lost unless it was reordered, which does not take long.
  return newest_acked_ > first_ ? waited >= round_trip_ + 2 * variation_ : waited > timeout();
}

void SentPacketWindow::give_up(Tick now) {
  given_up_[window_place(first_)] = {static_cast<std::uint16_t>(packets_.front().sent), packets_.front().bytes};
  path_.on_lost(packets_.front().bytes, now);
  if (newest_acked_ > first_) count_loss(first_);
}

void SentPacketWindow::count_loss(Sequence sequence) {
  ++losses_;
  redundancy_.count_loss(std::exchange(last_lost_, sequence) + 1 == sequence);
}

}  // namespace tidepool::detail
