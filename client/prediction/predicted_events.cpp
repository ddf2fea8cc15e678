#include "client/prediction/predicted_events.hpp"

namespace tidepool::detail {
namespace {

/// A copy that has not come by then was lost, or the server's step raised no such event.
constexpr int kLongestWaitSeconds = 2;

}  // namespace

void PredictedEvents::add(ActorId pawn, const Archetype& kind, std::span<const Word> row) {
  Raised& raised = waiting_.extend();
  raised.pawn = pawn;
  raised.kind = &kind;
  raised.row.assign(row.begin(), row.end());
}

void PredictedEvents::deliver(Mirror& mirror, std::vector<Event>& events) {
  // First, since on a quick link the server's copy comes in the very poll that delivers the prediction.
  for (std::size_t i = 0; i < waiting_.size(); ++i)
    expected_.push_back({waiting_[i].pawn, waiting_[i].kind->id.key(), mirror.entities().tick()});
  std::erase_if(events, [this](const Event& event) {
    if (event.kind != EventKind::game_event) return false;
    const auto copy = std::ranges::find_if(expected_, [&](const Expected& expected) {
      return expected.pawn == event.actor.id() && expected.kind == event.message.key();
    });
    if (copy == expected_.end()) return false;
    expected_.erase(copy);
    return true;
  });
  // By the tick that the mirror is complete through, and not by the clock, since a reliable copy waits out an outage.
  const Tick longest_wait = Tick{kLongestWaitSeconds} * mirror.catalog().manifest().tick_rate;
  std::erase_if(expected_, [&](const Expected& expected) {
    return mirror.entities().complete_tick() > expected.tick + longest_wait;
  });

  delivered_.clear();
  std::swap(delivered_, waiting_);
  for (std::size_t i = 0; i < delivered_.size(); ++i) {
    const Raised& raised = delivered_[i];
    const MirrorEntity* pawn = mirror.entities().find(raised.pawn);
    events.push_back({.kind = EventKind::game_event,
                      .tick = mirror.entities().tick(),
                      .actor = pawn != nullptr ? ActorView(pawn) : ActorView(raised.pawn),
                      .message = {*raised.kind, raised.row.data()}});
  }
}

}  // namespace tidepool::detail
