// Drives a client's init states from the events of each poll.
#pragma once

#include <memory>
#include <span>

#include "tidepool/client.hpp"

namespace tidepool::detail {

class ClientSession;

class InitStateDriver {
 public:
  explicit InitStateDriver(ClientSession& session);
  ~InitStateDriver();

  InitStates& init_states();

  /// Before the user's callbacks for each event of a poll, and after those for the last.
  void before_event(const Event& event);
  void after_poll();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidepool::detail
