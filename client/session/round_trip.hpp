// Measures the round trip, with pings that are added to packets which are sent anyway.
#pragma once

#include <array>
#include <optional>

#include "tidepool/time.hpp"

namespace tidepool::detail {

class RoundTrip {
 public:
  [[nodiscard]] Time value() const { return value_; }
  /// Sets an estimate, which the first pong replaces.
  void guess(Time value) { value_ = value; }

  /// The number of a ping, if one is due. A client that plays measures more often than one that only watches.
  std::optional<std::uint8_t> ping(Time now, bool playing) {
    using namespace std::chrono_literals;
    if (now < last_ + (playing || !measured_ ? 250ms : 4000ms)) return {};
    last_ = now;
    sent_[++number_ % sent_.size()] = now;
    return number_;
  }
  void pong(std::uint8_t number, Time now) {
    std::optional<Time>& sent = sent_[number % sent_.size()];
    if (!sent || static_cast<std::uint8_t>(number_ - number) >= sent_.size()) return;
    value_ += (now - *sent - value_) / (measured_ ? 4 : 1);
    measured_ = true;
    sent.reset();
  }

 private:
  std::array<std::optional<Time>, 16> sent_{};
  Time last_ = Time::min();
  Time value_{};
  std::uint8_t number_ = 0;
  bool measured_ = false;
};

}  // namespace tidepool::detail
