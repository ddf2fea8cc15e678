// Takes the steps of init states and tells listeners, on either side.
//
// Gates, handlers and listeners may end any life and change any actor's features, so nothing is held across one:
// records and features are found again by id.
#pragma once

#include "common/base/ring.hpp"
#include "common/init/roster.hpp"

namespace tidepool::detail {

class InitMachine {
 public:
  explicit InitMachine(const InitHost& host) : roster_(host) {}

  [[nodiscard]] InitStates& front() { return front_; }
  [[nodiscard]] InitDefinitions& definitions() { return definitions_; }
  [[nodiscard]] InitRoster& roster() { return roster_; }

  // What the side that it runs on reports. None of these calls back.
  void began(ActorId actor, PoolId pool);
  void ended(ActorId actor) { roster_.close(actor); }
  /// Data of the actor has arrived, or its features have changed.
  void changed(ActorId actor);
  /// The same for all that the player owns.
  void changed(PlayerId player);
  /// Lets the coordinators of what has changed retry. False if nothing moved.
  bool run();

  /// Takes one step, or as many as the gates allow. Returns whether it took any.
  bool advance(ActorId actor, std::string_view feature, bool to_the_end);
  void retry(std::span<const ActorId> actors);
  Result<Subscription> listen(const InitFilter& filter, std::function<void(const InitStep&)> callback);

  /// Null if there is none.
  [[nodiscard]] InitRecord::Feature* find(ActorId actor, std::string_view feature);
  [[nodiscard]] Gate reached(ActorId actor, std::string_view feature, std::string_view state);
  [[nodiscard]] Gate all_reached(ActorId actor, std::string_view state, std::string_view except);
  [[nodiscard]] std::vector<InitWait> waits(ActorId actor);

 private:
  [[nodiscard]] InitStep step_of(ActorId actor, const FeatureDefinition& feature, InitRank from, InitRank to);
  Gate ask(const FeatureDefinition& feature, const InitStep& step);
  bool step(ActorId actor, std::string_view name);
  void queue_retry(InitRecord& record);
  void coordinate(ActorId actor);
  void replay(const InitFilter& filter, std::uint64_t serial);
  /// Both do nothing inside a callback: the call that is under way further out will come to it.
  void deliver();
  void settle();

  InitStates front_{*this};
  InitDefinitions definitions_;
  InitRoster roster_;
  Listeners<InitNotice> listeners_;  ///< Of all actors, or of a pool's.
  Ring<InitNotice> notices_;
  Ring<ActorId> due_, moved_;
  std::uint64_t serial_ = 0;
  int callbacks_ = 0;  ///< How many are under way.
};

}  // namespace tidepool::detail
