// The events that the pawn's own steps raise. Each is delivered at once, and the server's copy is dropped later.
#pragma once

#include <deque>

#include "client/mirror/mirror.hpp"
#include "common/sim/stepper.hpp"

namespace tidepool::detail {

class PredictedEvents {
 public:
  void add(ActorId pawn, const Archetype& kind, std::span<const Word> row);
  /// Drops from `events` the server's copies of those that were predicted, and appends the new predicted ones, which
  /// can be read until the next call.
  void deliver(Mirror& mirror, std::vector<Event>& events);

 private:
  struct Raised {
    ActorId pawn;
    const Archetype* kind;
    Tick tick;  ///< The mirror's, when it was delivered.
    std::vector<Word> row{};
  };

  std::vector<Raised> waiting_, delivered_;
  std::deque<Raised> expected_;  ///< Those whose copy has not come from the server. Oldest first.
};

}  // namespace tidepool::detail
