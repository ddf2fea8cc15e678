// What a client keeps beside its mirror, and that follows each poll.
#pragma once

#include <memory>
#include <span>

#include "tidepool/client.hpp"

namespace tidepool::detail {

class Connection;

class Extensions {
 public:
  explicit Extensions(Connection& connection);
  ~Extensions();

  InitStates& init_states();

  /// Around the user's callbacks for one poll's events, and for each of them.
  void before_event(const Event& event);
  void after_event(const Event& event);
  void after_poll();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidepool::detail
