#include "server/host/agones/agones_client.hpp"

#include <utility>

#include "common/base/text.hpp"

namespace tidepool::detail {

void AgonesClient::make_round() {
  const std::uint64_t ticks = shared_.ticks;
  if (std::exchange(ticks_, ticks) == ticks) return;
  // A sidecar that has restarted has lost the count that it had not yet stored.
  if (!worked("/health", sidecar_.post("/health"))) counted_.reset();
  if (shared_.leaving) return;
  const std::string state = read_state();
  if (shared_.leaving) return;

  const std::uint32_t players = shared_.players;
  if (!ready_) {
    declare_ready(state);
  } else if (players > 0 && (state == "Ready" || state == "Reserved")) {
    // Players joined with no allocation, and a fleet may delete or hand out any pod that is not allocated.
    worked("/allocate", sidecar_.post("/allocate"));
  }
  if (!shared_.leaving) count_players(players, shared_.no_room);
}

bool AgonesClient::ask_for_shutdown() {
  if (worked("/shutdown", sidecar_.post("/shutdown"))) return true;
  count_players(0, true);
  return false;
}

std::string AgonesClient::read_state() {
  const auto status = sidecar_.status();
  if (!worked("/gameserver", status ? Result<void>() : status.error())) return {};
  if (!shared_.named) {
    shared_.name = status->name;
    shared_.named = true;
  }
  const bool changed = status->state != status_.state;
  if (changed) log_.write(LogLevel::info, "Agones: the state is " + quote(status->state));
  if (status->state == "Allocated" && (changed || status->last_allocated != status_.last_allocated))
    ++shared_.allocations;
  status_ = *status;
  return status_.state;
}

// To say "ready" when the pod is allocated would put it back on offer, with its players in it or on their way.
// So it is said only after the state has been read, and with it the name that its tokens will have.
void AgonesClient::declare_ready(const std::string& state) {
  ready_ =
      state == "Allocated" || state == "Reserved" || (ready_in_doubt_ && (state == "Ready" || state == "RequestReady"));
  if (ready_ || state.empty()) return;
  const Result<void> outcome = sidecar_.post("/ready");
  ready_ = worked("/ready", outcome);
  ready_in_doubt_ |= !ready_ && outcome.error().code == ErrorCode::network;
}

void AgonesClient::count_players(std::uint32_t players, bool no_room) {
  // A pod that has room is allocated again, and one that is draining or stopping would turn those players away.
  const std::pair count(players, no_room ? players : capacity_);
  if (counted_ == count) return;
  counted_.reset();
  if (worked("the counter " + quote(counter_), sidecar_.set_counter(counter_, count.first, count.second)))
    counted_ = count;
}

bool AgonesClient::worked(const std::string& call, const Result<void>& outcome) {
  const std::string failure = outcome ? std::string() : outcome.error().message;
  if (std::exchange(failures_[call], failure) == failure) return outcome.ok();
  if (outcome) {
    log_.write(LogLevel::info, "Agones: " + call + " works now");
  } else {
    log_.write(LogLevel::warning, "Agones: " + call + " failed: " + failure);
  }
  return outcome.ok();
}

}  // namespace tidepool::detail
