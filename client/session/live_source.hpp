// Feeds a client session from a server.
#pragma once

#include "client/session/client_session.hpp"
#include "client/session/link.hpp"
#include "client/session/round_trip.hpp"
#include "common/protocol/parity.hpp"
#include "common/recording/writer.hpp"

namespace tidepool::detail {

/// Says hello, passes the server's messages to the session, and sends acks, pings and inputs back. It also writes the
/// client's recording, if one was asked for.
class LiveSource final : public SessionSource, private Link::Listener {
 public:
  LiveSource(ClientSession& session, std::unique_ptr<Transport> transport);
  ~LiveSource() override;

  void poll(Time now) override;
  [[nodiscard]] Time round_trip() const override { return round_trip_.value(); }
  [[nodiscard]] bool accepts_input() const override { return true; }
  [[nodiscard]] double seconds() const override;
  void send(const Control& message) override { link_.send(message); }
  void send_input(const InputRecord& input) override;
  void flush() override { link_.flush(); }
  void close(const Disconnect* goodbye) override { link_.close(goodbye); }
  [[nodiscard]] bool closing() const override { return link_.closing(); }
  void simulate(const LinkFaults& faults) override { link_.simulate(faults); }
  [[nodiscard]] const Error* recording_error() const override { return recorder_ ? recorder_->error() : nullptr; }
  void fill(ClientStats& stats) const override;

 private:
  void on_open() override;
  void on_control(Control& message) override;
  void on_state(ByteView packet) override;
  void on_failure(Disconnect why, bool tell) override { session_.end(std::move(why), tell); }

  void apply_state(ByteView packet);
  /// Reads the last packet's pongs and input reports. Returns false if one is malformed.
  [[nodiscard]] bool take_loose_records();
  void send_packet(const std::optional<InputRecord>& input);
  void report_mismatches();
  void record_poll();

  ClientSession& session_;
  Link link_;
  std::unique_ptr<RecordingWriter> recorder_;
  RoundTrip round_trip_;
  ParityReader parity_;
  std::optional<Time> first_poll_;
  Time now_{};
  Time said_hello_{};
  Time newest_arrived_{};  ///< When the newest state packet reached this machine.
  bool ack_due_ = false;
  bool sent_input_ = false;  ///< Since the last poll.
};

}  // namespace tidepool::detail
