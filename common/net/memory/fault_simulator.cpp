#include "common/net/memory/fault_simulator.hpp"

#include <algorithm>
#include <cmath>

#include "common/net/limits.hpp"

namespace tidepool::detail {
namespace {

/// How long after its ack was due a lost piece is sent again.
constexpr Time kResendMargin = std::chrono::milliseconds(20);
/// Bounds the work at a loss just under 1.
constexpr int kMaxResends = 1000;

}  // namespace

void FaultSimulator::set_faults(const LinkFaults& faults) {
  faults_ = faults;
  burst_begins_ = burst_ends_ = Time::min();
  only_delays_ = faults.jitter <= Time{} && faults.loss <= 0 && faults.duplication <= 0 && faults.reordering <= 0 &&
                 faults.bytes_per_second == 0 && faults.mtu == 0;
}

FaultSimulator::Arrivals FaultSimulator::send_through_faults(Time now, std::size_t size) {
  if (down() || (faults_.mtu != 0 && size > faults_.mtu)) return {};
  if (faults_.bytes_per_second != 0 && busy_until_ > now + faults_.max_queue) return {};
  const Time departure = take_turn(now, size);
  if (faults_.loss_burst > Time{} && faults_.loss > 0 ? in_burst(departure) : happens(faults_.loss)) return {};
  Arrivals arrivals{1, {departure + flight_time()}};
  if (happens(faults_.duplication)) arrivals.times[arrivals.count++] = departure + flight_time();
  return arrivals;
}

Time FaultSimulator::send_reliable(Time now, std::size_t size) {
  const Time resend_after = 2 * (faults_.delay + faults_.jitter) + kResendMargin;
  do {
    const std::size_t piece = std::min(size, kMaxDatagram);
    size -= piece;
    Time departure = take_turn(now, piece);
    for (int resends = 0; resends < kMaxResends && happens(faults_.loss); ++resends) departure += resend_after;
    last_reliable_ = std::max(last_reliable_, departure + flight_time());
  } while (size > 0);
  return last_reliable_;
}

Time FaultSimulator::take_turn(Time now, std::size_t size) {
  if (faults_.bytes_per_second == 0) return now;
  const Time duration(static_cast<Time::rep>(size * std::uint64_t{1'000'000'000} / faults_.bytes_per_second));
  busy_until_ = std::max(busy_until_, now) + duration;
  return busy_until_;
}

/// The Gilbert model: outages and the gaps between them each last an exponential time.
bool FaultSimulator::in_burst(Time now) {
  const auto about = [&](double bursts) {
    constexpr double kMostBursts = 1e6;
    return std::chrono::ceil<Time>(faults_.loss_burst *
                                   (std::min(bursts, kMostBursts) * -std::log(1 - random_.unit())));
  };
  // What happened long before this packet does not matter.
  burst_ends_ = std::max(burst_ends_, now - 16 * faults_.loss_burst);
  while (burst_ends_ <= now && burst_begins_ <= now) {
    burst_begins_ = burst_ends_ + about((1 - faults_.loss) / faults_.loss);
    burst_ends_ = burst_begins_ + about(1);
  }
  return now >= burst_begins_;
}

Time FaultSimulator::flight_time() {
  Time time = faults_.delay;
  if (faults_.jitter > Time{}) time += std::chrono::duration_cast<Time>(faults_.jitter * random_.unit());
  if (happens(faults_.reordering)) time += faults_.reorder_delay;
  return time;
}

}  // namespace tidepool::detail
