// TCP on loopback with no HTTP library, for tests that must say exactly what goes on the wire.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace tidepool::testing {

/// A connection. Each wait is bounded.
class RawCall {
 public:
  /// Connects, and says `text`.
  RawCall(std::uint16_t port, const std::string& text);
  /// Takes one that has been accepted.
  explicit RawCall(int socket);
  RawCall(const RawCall&) = delete;
  RawCall& operator=(const RawCall&) = delete;
  ~RawCall();

  [[nodiscard]] bool say(const std::string& text) const;
  /// All until the other side closes.
  [[nodiscard]] std::string answer() const;
  /// Whether the other side closes, or says anything, within that time.
  [[nodiscard]] bool closes_within(std::chrono::milliseconds most) const;

 private:
  int socket_;
};

/// A free port, where connections are refused until this or an `HttpService` listens on it.
class HeldPort {
 public:
  HeldPort();
  HeldPort(const HeldPort&) = delete;
  HeldPort& operator=(const HeldPort&) = delete;
  ~HeldPort();

  [[nodiscard]] std::uint16_t port() const { return port_; }
  void listen() const;
  [[nodiscard]] RawCall accept() const;

 private:
  int socket_;
  std::uint16_t port_ = 0;
};

}  // namespace tidepool::testing
