#include "server/host/launcher/signals.hpp"

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include <csignal>

#include "common/platform/system.hpp"

namespace tidepool::detail {

namespace asio = boost::asio;

struct Signals::State {
  void await_hangup() {
    hangups.async_wait([this](const boost::system::error_code& error, int /*number*/) {
      if (error) return;
      hung_up = true;
      await_hangup();
    });
  }

  asio::io_context context{1};
  asio::signal_set stops{context, SIGINT, SIGTERM};
  asio::signal_set hangups{context};
  asio::steady_timer timer{context};
  bool due = false;
  bool hung_up = false;
  int stop = 0;
};

Signals::Signals() : state_(std::make_unique<State>()) {
  if (const std::optional<int> number = reload_signal()) state_->hangups.add(*number);
  state_->await_hangup();
  state_->stops.async_wait([this](const boost::system::error_code& error, int number) {
    if (!error) state_->stop = number;
  });
}

Signals::~Signals() = default;

std::optional<std::string> Signals::wait_until(Time deadline) {
  State& state = *state_;
  state.due = false;
  state.timer.expires_at(asio::steady_timer::time_point(deadline));
  state.timer.async_wait([&state](const boost::system::error_code& /*error*/) { state.due = true; });
  while (!state.due && state.stop == 0) state.context.run_one();
  if (state.stop == 0) return {};
  return std::string("the server was stopped by ") + (state.stop == SIGINT ? "SIGINT" : "SIGTERM");
}

bool Signals::take_hangup() { return std::exchange(state_->hung_up, false); }

}  // namespace tidepool::detail
