// Where a client session's messages come from: a server or a recording.
#pragma once

#include "common/protocol/client_packet.hpp"
#include "common/protocol/control.hpp"
#include "tidepool/client.hpp"

namespace tidepool::detail {

/// Feeds a `ClientSession` with a server's messages, and takes what the session sends back. By default what is sent is
/// discarded, which suits a source that has no server.
class SessionSource {
 public:
  virtual ~SessionSource() = default;

  /// Gives the session all that is due by `now`, and has it produce the poll's events.
  virtual void poll(Time now) = 0;
  [[nodiscard]] virtual Time round_trip() const = 0;

  /// Whether inputs and events can be sent.
  [[nodiscard]] virtual bool accepts_input() const { return false; }
  /// The time from the first poll to the latest, in seconds, for rate limits on what is sent.
  [[nodiscard]] virtual double seconds() const { return 0; }
  virtual void send(const Control& /*message*/) {}
  /// Sends a batch of inputs or an unreliable event.
  virtual void send_input(const InputRecord& /*input*/) {}
  virtual void flush() {}
  /// Sends `goodbye` first, unless it is null.
  virtual void close(const Disconnect* /*goodbye*/) {}

  // These serve the calls of `Client` that have the same names.
  [[nodiscard]] virtual bool closing() const { return false; }
  virtual void simulate(const LinkFaults& /*faults*/) {}
  [[nodiscard]] virtual Replay* replay() { return nullptr; }
  [[nodiscard]] virtual const Error* recording_error() const { return nullptr; }
  /// Adds the figures of the link.
  virtual void fill(ClientStats& /*stats*/) const {}
};

}  // namespace tidepool::detail
