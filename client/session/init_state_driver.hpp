// Drives a client's init states from the events of each poll.
#pragma once

#include <memory>
#include <span>

#include "tidepool/client.hpp"

namespace tidepool::detail {

class ClientSession;

/// Init states let game code wait until an actor's data has arrived (docs/init-states.md). Each `ClientSession` has one
/// driver, which holds the `InitMachine` behind `Client::init_states` and tells it what the mirror has received.
class InitStateDriver {
 public:
  explicit InitStateDriver(ClientSession& session);
  ~InitStateDriver();

  InitStates& init_states();

  /// Tells the machine which actor has come or gone, or which actor or player has changed. Call it before the user's
  /// callbacks for that event.
  void before_event(const Event& event);
  /// Advances the features that are ready. Call it once in each poll, after the callbacks for the last event.
  void after_poll();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidepool::detail
