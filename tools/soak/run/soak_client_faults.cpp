// The faults that happen to a soak client: outages, stalls, address changes and crashes.
#include "tools/soak/run/soak_client.hpp"

namespace tidepool::testing {

bool SoakClient::happens(double per_second) {
  return random_.chance(per_second * run_.plan.pace / run_.rules.model().manifest().tick_rate);
}

Time SoakClient::any_time(float low_seconds, float high_seconds) {
  return std::chrono::duration_cast<Time>(std::chrono::duration<float>(random_.between(low_seconds, high_seconds)));
}

void SoakClient::apply_faults() {
  RouteFaults faults{link_, link_};
  if (drops_incoming_) faults.to_client.loss = 1;
  if (drops_outgoing_) faults.to_server.loss = 1;
  for (std::size_t i = cut_routes_; i < routes_.size(); ++i) run_.network.set_faults(routes_[i], faults);
}

/// Drops every packet in one direction or both, usually for a short time.
void SoakClient::begin_outage() {
  const std::uint32_t ways = 1 + random_.below(3);
  drops_incoming_ = (ways & 1U) != 0;
  drops_outgoing_ = (ways & 2U) != 0;
  outage_ends_ = run_.now + (random_.chance(0.6) ? any_time(0.05F, 0.5F) : any_time(0.5F, 6));
  may_disconnect_ = true;
  ++run_.findings.counts.outages;
  apply_faults();
}

/// Simulates a change of address, after which only a new connection gets through. In a strict seed that must succeed.
void SoakClient::cut() {
  for (; cut_routes_ < routes_.size(); ++cut_routes_) run_.network.set_faults(routes_[cut_routes_], kDeadRoute);
  may_disconnect_ |= !run_.plan.strict;
  if (auditor_) auditor_->allow_lag();
}

void SoakClient::recover() {
  drops_incoming_ = drops_outgoing_ = false;
  apply_faults();
}

void SoakClient::heal() {
  link_ = {};
  stall_ends_ = frame_time_ = {};
  recover();
}

void SoakClient::disturb() {
  if (perfect_link_ || gone() || leaving_) return;
  if ((drops_incoming_ || drops_outgoing_) && run_.now >= outage_ends_) recover();
  if (happens(0.3)) {
    link_ = run_.plan.bad_link(random_);
    apply_faults();
  }
  if (happens(0.04) && settled()) cut();
  if (happens(0.05)) leave();
  if (run_.plan.strict || leaving_) return;
  if (happens(0.15)) begin_outage();
  if (happens(0.1)) {
    stall_ends_ = run_.now + any_time(0.1F, random_.chance(0.8) ? 1 : 5);
    may_disconnect_ = true;
    ++run_.findings.counts.stalls;
  }
  if (happens(0.1)) frame_time_ = random_.chance(0.4) ? any_time(0.1F, 0.5F) : Time();
  if (happens(0.015)) {
    crashed_ = true;
    gone_at_ = run_.now;
    ++run_.findings.counts.crashes;
  }
}

}  // namespace tidepool::testing
