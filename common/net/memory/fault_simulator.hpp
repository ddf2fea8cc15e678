// Simulates delay, loss and bandwidth in one direction of a connection: it decides when, and whether, packets arrive.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "tidepool/memory_link.hpp"
#include "tidepool/random.hpp"

namespace tidepool::detail {

class FaultSimulator {
 public:
  struct Arrivals {
    std::size_t count = 0;
    std::array<Time, 2> times{};
  };

  /// Each has its own random numbers, so that one connection's traffic does not change another's faults.
  explicit FaultSimulator(std::uint64_t seed) : random_(seed) {}

  void set_faults(const LinkFaults& faults);
  /// Whether every packet is lost.
  [[nodiscard]] bool down() const { return faults_.loss >= 1; }

  Arrivals send_datagram(Time now, std::size_t size) {
    return only_delays_ ? Arrivals{1, {now + faults_.delay}} : send_through_faults(now, size);
  }
  /// Returns when a reliable message arrives, which is never before the previous one. The link must not be down.
  Time send_reliable(Time now, std::size_t size);

 private:
  Arrivals send_through_faults(Time now, std::size_t size);
  /// When the last of `size` bytes has passed the bandwidth cap.
  Time take_turn(Time now, std::size_t size);
  Time flight_time();
  bool in_burst(Time now);
  bool happens(double probability) { return probability > 0 && random_.chance(probability); }

  bool only_delays_ = true;
  LinkFaults faults_;
  Random random_;
  Time busy_until_ = Time::min();
  Time burst_begins_ = Time::min(), burst_ends_ = Time::min();
  Time last_reliable_ = Time::min();
};

}  // namespace tidepool::detail
