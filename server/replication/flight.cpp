#include "server/replication/flight.hpp"

#include <cmath>

namespace tidepool::detail {
namespace {

/// Blocks are sent twice for this long after a loss.
constexpr int kLossySeconds = 5;

std::size_t window_place(Sequence sequence) { return static_cast<std::size_t>(sequence & (kPacketWindow - 1)); }

}  // namespace

void Flight::launch(Tick now, Tick settled) {
  sent_at_[window_place(next_sequence())] = static_cast<std::uint16_t>(now);
  packets_.push_back({now, settled, loaded_});
  loaded_ = 0;
  if (unanswered_since_ == 0) unanswered_since_ = now;
}

void Flight::on_ack(const Ack& ack, Tick now) {
  if (ack.count == 0 || ack.ranges[0].last >= next_sequence()) return;
  if (const Sequence newest = ack.ranges[0].last; newest > newest_acked_ && newest >= next_sequence() - kPacketWindow) {
    newest_acked_ = newest;
    // The first ack after an outage may have waited through all of it.
    if (!stalled(now)) sample_round_trip(static_cast<std::uint16_t>(now - sent_at_[window_place(newest)]));
    unanswered_since_ = 0;
  }
  for (std::size_t i = 0; i < ack.count && ack.ranges[i].last >= first_; ++i) {
    for (Sequence sequence = std::max(ack.ranges[i].first, first_); sequence <= ack.ranges[i].last; ++sequence) {
      Packet& packet = packets_[static_cast<std::size_t>(sequence - first_)];
      packet.acked = true;
      known_tick_ = std::max(known_tick_, packet.sent);
      known_settled_ = std::max(known_settled_, packet.settled);
    }
  }
}

/// With the gains of TCP's estimator.
void Flight::sample_round_trip(float ticks) {
  if (round_trip_ < 0) {
    round_trip_ = ticks;
    variation_ = ticks / 2;
    return;
  }
  variation_ += (std::abs(ticks - round_trip_) - variation_) / 4;
  round_trip_ += (ticks - round_trip_) / 8;
}

/// Two ticks more, since a client answers only as often as it polls, and one ack may be lost.
float Flight::timeout() const {
  return round_trip_ < 0 ? static_cast<float>(tick_rate_) : round_trip_ + 4 * variation_ + 2;
}

bool Flight::overdue(Tick now) const {
  const auto waited = static_cast<float>(now - packets_.front().sent);
  // Once a later packet has arrived, this one can only have been overtaken, which does not take long.
  return newest_acked_ > first_ ? waited >= round_trip_ + 2 * variation_ : waited > timeout();
}

bool Flight::stalled(Tick now) const {
  const auto silence = static_cast<float>(now - unanswered_since_);
  return unanswered_since_ != 0 && silence > std::max(static_cast<float>(tick_rate_), 2 * timeout());
}

void Flight::note_loss(Tick now) {
  ++losses_;
  lossy_until_ = now + Tick{kLossySeconds} * tick_rate_;
}

}  // namespace tidepool::detail
