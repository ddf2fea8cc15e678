// A client's link to its server. It reconnects and resumes after an outage, and loses no control message.
#pragma once

#include "common/net/memory/faulty_transport.hpp"
#include "common/protocol/control.hpp"
#include "common/protocol/control_log.hpp"
#include "tidepool/client.hpp"

namespace tidepool::detail {

class Link {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    /// Called only for the first connection.
    virtual void on_open() = 0;
    virtual void on_control(Control& message) = 0;
    virtual void on_state(ByteView packet) = 0;
    /// The link has failed for good. The listener must call `close`.
    virtual void on_failure(Disconnect why, bool tell) = 0;
  };

  /// `options` must outlive it.
  Link(std::unique_ptr<Transport> transport, const ClientOptions& options, Listener& listener);

  void poll(Time now);
  void send(const Control& message);
  void send_state(ByteView packet);
  void flush() { connection_->transport.flush(); }
  /// Sends `goodbye` first, unless it is null.
  void close(const Disconnect* goodbye);
  void simulate(const LinkFaults& faults);

  /// The token's part for the server. Empty if there is no token, and after the first call.
  [[nodiscard]] Bytes take_private_token() { return std::move(private_token_); }
  [[nodiscard]] bool can_redial() const { return options_.redial && options_.resume_after > Time::zero(); }
  /// Whether the server is out of reach, and the link is trying to get back to it.
  [[nodiscard]] bool lost() const { return lost_; }
  [[nodiscard]] bool closing() const { return connection_->transport.closing(); }
  [[nodiscard]] Time silence() const { return now_ - heard_; }
  [[nodiscard]] Time state_age() const { return connection_->transport.state_age(connection_->peer); }
  [[nodiscard]] std::uint64_t bytes_received() const { return bytes_received_; }
  [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

 private:
  /// One transport connection. Each attempt to resume dials a new one.
  struct Connection final : TransportListener {
    Connection(Link& owner, std::unique_ptr<Transport> real) : link(owner), transport(std::move(real)) {}
    void on_open(PeerId id) override;
    void on_message(PeerId id, Channel channel, ByteView bytes) override;
    void on_close(PeerId id, CloseReason reason) override;

    Link& link;
    FaultyTransport transport;
    PeerId peer = 0;
    bool open = false;
    bool failed = false;
  };
  struct ResumeState {
    PlayerId player{};
    Bytes secret{};
    ControlLog log{};
    std::uint32_t attempts = 0;
  };

  void put(Channel channel, ByteView bytes);
  void on_control(ByteView bytes);
  void on_resumed(const Resumed& resumed);
  void ask_to_resume();
  void watch();
  void redial();
  /// Makes a new connection accept only the first one's server key. Returns false if it is not encrypted.
  [[nodiscard]] bool pin(Transport& transport) const;

  const ClientOptions& options_;
  Listener& listener_;
  std::unique_ptr<Connection> connection_;
  std::unique_ptr<Connection> attempt_;  ///< It takes the place of `connection_` when it opens.
  /// Old connections stay open until the session has resumed, or the server would think that the client had left.
  std::vector<std::unique_ptr<Connection>> retired_;
  std::optional<ResumeState> resume_;
  Bytes private_token_;
  ControlCodec codec_;
  LinkFaults faults_;
  Time now_{};
  Time heard_{};
  Time dialled_ = Time::min();
  std::uint64_t bytes_received_ = 0;
  std::uint64_t bytes_sent_ = 0;
  bool lost_ = false;
  bool resuming_ = false;  ///< `connection_` has sent `Resume`, and has no answer yet.
  bool closed_ = false;
};

}  // namespace tidepool::detail
