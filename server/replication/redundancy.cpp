#include "server/replication/redundancy.hpp"

#include <algorithm>
#include <cmath>

#include "common/protocol/parity.hpp"

namespace tidepool::detail {
namespace {

constexpr float kLossMemorySeconds = 10;
/// A loss is remembered until it has faded to this.
constexpr float kRememberedLoss = 0.4F;
/// One loss among the first few packets does not make a bad link.
constexpr float kFewestPackets = 200;
/// The rest of a longer burst is an outage, against which no redundancy helps.
constexpr std::uint8_t kLongestBurst = 8;
/// From here on, groups too often lose two packets.
constexpr float kBadLoss = 0.035F;
/// Up to here, a copy costs less than the headers of a parity packet and its share of the bytes.
constexpr float kSmallFrameBytes = 128;
/// In ticks. Below it, a repair comes only one tick after a copy would have.
constexpr float kQuickRoundTrip = 1.5F;
/// Saving 1% of the state from waiting for a repair is worth 20% more bytes.
constexpr float kWorthOfFreshness = 20;
/// A group is as large as loses about this many packets.
constexpr float kLossesInGroup = 0.08F, kSmallestGroup = 4;

}  // namespace

Redundancy::Redundancy(int tick_rate) : kept_(1 - 1 / (kLossMemorySeconds * static_cast<float>(tick_rate))) {}

void Redundancy::count_loss(bool follows) {
  if (!follows) {
    burst_length_ = 0;
    ++bursts_;
  }
  if (burst_length_ == kLongestBurst) return;
  ++burst_length_;
  ++lost_;
}

void Redundancy::choose(float round_trip) {
  lost_ *= kept_;
  bursts_ *= kept_;
  if (lost_ < kRememberedLoss) lost_ = bursts_ = 0;
  const float loss = lost_ / std::max(packets_, kFewestPackets);
  const bool bad = loss >= kBadLoss && bursts_ > 2;
  const bool slow = lost_ > 0 && round_trip >= kQuickRoundTrip;
  // The fraction of more bytes that it would be worth to hide every loss.
  const float worth = slow ? loss * round_trip * kWorthOfFreshness : 0;
  // Parity rebuilds one packet of a group, so it is no use against bursts.
  const bool bursty = lost_ > 1.5F * bursts_;
  copies_ = bad || (slow && frame_bytes_ <= kSmallFrameBytes) || (bursty && bursts_ > 2 && worth >= 1);
  parity_group_ = 0;
  if (copies_ || bursty || !slow) return;
  const float group = std::clamp<float>(kLossesInGroup / loss, kSmallestGroup, kMaxParityGroup);
  const float in_two_ticks = 2 * std::ceil(frame_bytes_ / kMaxDatagramBytes);
  if (worth * std::min(group, in_two_ticks) >= 1) parity_group_ = static_cast<std::uint8_t>(group);
}

}  // namespace tidepool::detail
