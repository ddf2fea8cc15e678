// Advances actors' features through their init states and notifies listeners, on the server and on clients.
//
// Gates, handlers and listeners may deactivate any actor or change its features, so no pointer is held across one:
// records and features are found again by id.
#pragma once

#include "common/base/ring.hpp"
#include "common/init/registry.hpp"

namespace tidepool::detail {

class InitMachine {
 public:
  explicit InitMachine(const InitHost& host) : registry_(host) {}

  [[nodiscard]] InitStates& front() { return front_; }
  [[nodiscard]] InitDefinitions& definitions() { return definitions_; }
  [[nodiscard]] InitRegistry& registry() { return registry_; }

  // The server or client reports changes with these. None of them runs a callback.
  void began(ActorId actor, PoolId pool);
  void ended(ActorId actor) { registry_.close(actor); }
  /// Data of the actor has arrived, or its features have changed.
  void changed(ActorId actor);
  /// The same for all that the player owns.
  void changed(PlayerId player);
  /// Retries the features of every changed actor that has a coordinator. Returns false if none advanced.
  bool run();

  /// Takes one step, or as many as the gates allow. Returns whether it took any.
  bool advance(ActorId actor, std::string_view feature, bool to_the_end);
  void retry(std::span<const ActorId> actors);
  Result<Subscription> listen(const InitFilter& filter, std::function<void(const InitStep&)> callback);

  /// Returns null if the actor has no such feature.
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
  /// Both do nothing inside a callback, because the outer call will do the work when that returns.
  void deliver();
  void settle();

  InitStates front_{*this};
  InitDefinitions definitions_;
  InitRegistry registry_;
  Listeners<InitNotice> listeners_;  ///< Of all actors, or of a pool's.
  Ring<InitNotice> notices_;
  Ring<ActorId> due_, moved_;
  std::uint64_t serial_ = 0;
  int callbacks_ = 0;  ///< How many callbacks are running, one inside another.
};

}  // namespace tidepool::detail
