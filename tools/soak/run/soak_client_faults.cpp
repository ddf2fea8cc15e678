// What befalls a guest.
#include "tools/soak/run/soak_client.hpp"

namespace tidepool::testing {

bool SoakClient::befalls(double per_second) {
  return random_.chance(per_second * venue_.plan.pace / venue_.referee.model().manifest().tick_rate);
}

Time SoakClient::any_time(float low_seconds, float high_seconds) {
  return std::chrono::duration_cast<Time>(std::chrono::duration<float>(random_.between(low_seconds, high_seconds)));
}

void SoakClient::apply_faults() {
  RouteFaults faults{link_, link_};
  if (deaf_) faults.to_client.loss = 1;
  if (mute_) faults.to_server.loss = 1;
  for (std::size_t i = cut_routes_; i < routes_.size(); ++i) venue_.network.set_faults(routes_[i], faults);
}

/// One way or both, and mostly a short burst.
void SoakClient::begin_outage() {
  const std::uint32_t ways = 1 + random_.below(3);
  deaf_ = (ways & 1U) != 0;
  mute_ = (ways & 2U) != 0;
  outage_ends_ = venue_.now + (random_.chance(0.6) ? any_time(0.05F, 0.5F) : any_time(0.5F, 6));
  suffered_ = true;
  ++venue_.findings.counts.outages;
  apply_faults();
}

/// As when the client's address changes: only a new connection gets through. In a strict seed that must succeed.
void SoakClient::cut() {
  for (; cut_routes_ < routes_.size(); ++cut_routes_) venue_.network.set_faults(routes_[cut_routes_], kDeadRoute);
  suffered_ |= !venue_.plan.strict;
  auditor_->excuse();
}

void SoakClient::recover() {
  deaf_ = mute_ = false;
  apply_faults();
}

void SoakClient::heal() {
  link_ = {};
  stall_ends_ = frame_time_ = {};
  recover();
}

void SoakClient::disturb() {
  if (witness_ || gone() || leaving_) return;
  if ((deaf_ || mute_) && venue_.now >= outage_ends_) recover();
  if (befalls(0.3)) {
    link_ = venue_.plan.bad_link(random_);
    apply_faults();
  }
  if (befalls(0.04) && settled()) cut();
  if (befalls(0.05)) leave();
  if (venue_.plan.strict || leaving_) return;
  if (befalls(0.15)) begin_outage();
  if (befalls(0.1)) {
    stall_ends_ = venue_.now + any_time(0.1F, random_.chance(0.8) ? 1 : 5);
    suffered_ = true;
    ++venue_.findings.counts.stalls;
  }
  if (befalls(0.1)) frame_time_ = random_.chance(0.4) ? any_time(0.1F, 0.5F) : Time();
  if (befalls(0.015)) {
    crashed_ = true;
    gone_at_ = venue_.now;
    ++venue_.findings.counts.crashes;
  }
}

}  // namespace tidepool::testing
