#include "server/replication/congestion.hpp"

#include <cmath>
#include <utility>

namespace tidepool::detail {
namespace {

constexpr double kRoundSeconds = 0.25;
constexpr Sequence kRoundPackets = 4;
/// The round after a cut for loss measures the link's own loss, which a few packets would not show.
constexpr Sequence kPacketsAfterLoss = 24;
/// A round as long as this has been idle for most of its time, and measures no link.
constexpr double kIdleRoundSeconds = 8;

/// A route can get longer, so the least round trip is forgotten after one or two such spans. A queue that we cause is
/// not mistaken for a longer route for long: the rate then grows until it is cut, and the cut drains the queue.
constexpr double kTripSpanSeconds = 3;
constexpr double kAllowedQueueSeconds = 0.075;
/// A queue is drained in about this long, at between a quarter and three quarters of the link's rate.
constexpr double kDrainSeconds = 0.75;
constexpr double kAllowedLoss = 0.1;
/// After a cut, the rate resumes from this fraction of what arrived while the link was full.
constexpr double kSafeFraction = 0.9;
constexpr double kFirstGrowth = 0.02, kGrowthOfGrowth = 1.3;
constexpr double kLeastBytesPerSecond = 1000;
constexpr double kFirstBytesPerSecond = 64'000;
/// On a slower link one packet takes longer than the allowed queue, so it shows as delay. Loss alone never cuts below.
constexpr double kLeastLossyBytesPerSecond = 8000;

}  // namespace

void Congestion::start_slowly() {
  rate_ = std::min(ceiling_, kFirstBytesPerSecond / tick_rate_);
  starting_ = rate_ < ceiling_;
  growth_ = 1;
}

void Congestion::speed_up(Tick round_trip) {
  if (static_cast<double>(round_trip - base_trip_) > kAllowedQueueSeconds * tick_rate_) {
    starting_ = false;
    return;
  }
  rate_ = std::min(rate_ + std::exchange(new_bytes_, 0) / static_cast<double>(std::max<Tick>(round_trip, 1)), ceiling_);
  starting_ = rate_ < ceiling_;
}

void Congestion::begin_round(Sequence newest, Tick round_trip, Tick now) {
  round_ = {.earliest_end = now + static_cast<Tick>(std::ceil(kRoundSeconds * tick_rate_)), .least_trip = round_trip};
  round_began_ = now;
  round_after_ = newest;
}

void Congestion::note_trip(Tick trip, Tick now) {
  span_trip_ = std::min(span_trip_, trip);
  base_trip_ = std::min(base_trip_, trip);
  if (now < span_ends_ || cut_ != Cut::none) return;
  base_trip_ = std::exchange(span_trip_, kMaxTick);
  span_ends_ = now + static_cast<Tick>(kTripSpanSeconds * tick_rate_);
}

void Congestion::end_round(Sequence newest, Tick round_trip, Tick now, Sequence next) {
  note_trip(round_.least_trip, now);
  if (newest < first_after_cut_) return;
  const auto ticks = static_cast<double>(now - round_began_);
  if (round_began_ == 0 || ticks > kIdleRoundSeconds * tick_rate_) {
    begin_round(newest, round_trip, now);
    return;
  }
  if (newest - round_after_ < (cut_ == Cut::for_loss ? kPacketsAfterLoss : kRoundPackets)) return;

  const auto sent = static_cast<double>(newest - round_after_);
  const double delivered = round_.bytes / ticks;
  // On a slow link a packet waits for the one before it, though no queue stands.
  const auto queue_of = [&](Tick trip) { return (static_cast<double>(trip - base_trip_) - ticks / sent) / tick_rate_; };
  const double queue = queue_of(round_.least_trip);
  if (judge_delay(delivered, queue) || judge_loss(delivered, {sent, std::max(sent - round_.arrived, 0.0)})) {
    first_after_cut_ = next;
    round_began_ = 0;
    last_losses_ = {};
    return;
  }
  // A queue is judged late, so the rate must not run on ahead of what arrives while one begins to build.
  const bool building = queue > 0 || queue_of(round_trip) > kAllowedQueueSeconds / 2;
  // If all arrives and the rate is far above it, the rate is not being used, and holding it only keeps an old cut
  // alive.
  const bool unused = round_.arrived >= sent && rate_ > 1.5 * delivered;
  if (cut_ != Cut::none || !building || unused || rate_ * (1 - base_loss_) < 1.1 * delivered) grow();
  begin_round(newest, round_trip, now);
}

bool Congestion::judge_delay(double delivered, double queue) {
  if (queue <= kAllowedQueueSeconds) return false;
  // A queue of ours shrinks after a cut, and meanwhile more arrives than is sent.
  const bool in_vain =
      cut_ == Cut::for_delay && queue > trouble_at_cut_ - kAllowedQueueSeconds / 2 && delivered < 1.25 * rate_;
  if (in_vain && cut_in_vain_) {
    base_trip_ = span_trip_ = round_.least_trip;
    undo_cut();
    return false;
  }
  cut_in_vain_ = in_vain;
  trouble_at_cut_ = queue;
  if (in_vain && delivered > 0.75 * rate_) return true;
  capacity_ = delivered;
  cut(Cut::for_delay, delivered * std::clamp(1 - queue / kDrainSeconds, 0.25, 0.75));
  return true;
}

bool Congestion::judge_loss(double delivered, Losses losses) {
  const Losses before = std::exchange(last_losses_, losses);
  if (cut_ == Cut::for_loss && losses.fraction() > trouble_at_cut_ / 2) {
    base_loss_ = trouble_at_cut_;
    undo_cut();
    return false;
  }
  if (cut_ == Cut::for_loss) base_loss_ = std::max(base_loss_, losses.fraction());
  // In two rounds, since an outage falls in one; and by more than chance.
  const Losses both{before.sent + losses.sent, before.lost + losses.lost};
  const double usual = both.sent * (base_loss_ + kAllowedLoss);
  if (std::min(before.fraction(), losses.fraction()) <= base_loss_ + kAllowedLoss ||
      both.lost < usual + 2 * std::sqrt(usual)) {
    base_loss_ -= std::max(base_loss_ - both.fraction(), 0.0) / 16;
    return false;
  }
  const double least = kLeastLossyBytesPerSecond / tick_rate_;
  const double offered = delivered / (1 - losses.fraction());
  // The link has carried more than this, so the last cut only seemed to help.
  if (offered <= least || (rate_before_loss_ > rate_ && offered <= capacity_)) {
    base_loss_ = both.fraction();
    rate_ = std::max(rate_, std::exchange(rate_before_loss_, 0));
    return false;
  }
  trouble_at_cut_ = both.fraction();
  capacity_ = delivered;
  rate_before_loss_ = std::max(rate_before_loss_, rate_);
  cut(Cut::for_loss, std::max(delivered * 0.75, least));
  return true;
}

void Congestion::cut(Cut why, double rate) {
  starting_ = false;
  if (why == Cut::for_delay) rate_before_loss_ = 0;
  if (std::exchange(cut_, why) == Cut::none) rate_before_cut_ = rate_;
  rate_ = std::min(rate_, std::max(rate, kLeastBytesPerSecond / tick_rate_));
}

/// For when the delay or loss is the link's own, so that sending less would not help.
void Congestion::undo_cut() {
  rate_ = rate_before_cut_;
  cut_ = Cut::none;
  cut_in_vain_ = false;
}

void Congestion::grow() {
  cut_in_vain_ = false;
  if (std::exchange(cut_, Cut::none) != Cut::none) {
    rate_ = std::min(std::max(rate_, kSafeFraction * capacity_), ceiling_);
    growth_ = kFirstGrowth;
    return;
  }
  rate_ = std::min(rate_ * (1 + growth_), ceiling_);
  growth_ = std::min(kGrowthOfGrowth * growth_, 1.0);
}

}  // namespace tidepool::detail
