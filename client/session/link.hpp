// A client's way to its server, over one connection after another. Control messages outlast each of them.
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
    /// Once, for the first connection.
    virtual void on_open() = 0;
    virtual void on_control(Control& message) = 0;
    virtual void on_state(ByteView packet) = 0;
    /// It must call `close`.
    virtual void on_failure(Disconnect why, bool tell) = 0;
  };

  /// `options` must outlive it.
  Link(std::unique_ptr<Transport> transport, const ClientOptions& options, Listener& listener);

  void poll(Time now);
  void send(const Control& message);
  void send_state(ByteView packet);
  void flush() { wire_->transport.flush(); }
  /// With a goodbye, unless it is null.
  void close(const Disconnect* goodbye);
  void simulate(const LinkFaults& faults);

  /// The token's part for the server, once. Empty if there is no token.
  [[nodiscard]] Bytes take_pass() { return std::move(pass_); }
  [[nodiscard]] bool can_redial() const { return options_.redial && options_.resume_after > Time::zero(); }
  /// Whether the server is out of reach, and the link is trying to get back to it.
  [[nodiscard]] bool lost() const { return lost_; }
  [[nodiscard]] bool closing() const { return wire_->transport.closing(); }
  [[nodiscard]] Time silence() const { return now_ - heard_; }
  [[nodiscard]] Time state_age() const { return wire_->transport.state_age(wire_->peer); }
  [[nodiscard]] std::uint64_t bytes_received() const { return bytes_received_; }
  [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

 private:
  /// One connection.
  struct Wire final : TransportListener {
    Wire(Link& owner, std::unique_ptr<Transport> real) : link(owner), transport(std::move(real)) {}
    void on_open(PeerId id) override;
    void on_message(PeerId id, Channel channel, ByteView bytes) override;
    void on_close(PeerId id, CloseReason reason) override;

    Link& link;
    FaultyTransport transport;
    PeerId peer = 0;
    bool open = false;
    bool failed = false;
  };
  struct Ticket {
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
  /// Holds a new connection to the server of the first. False if it cannot be.
  [[nodiscard]] bool pin(Transport& transport) const;

  const ClientOptions& options_;
  Listener& listener_;
  std::unique_ptr<Wire> wire_;
  std::unique_ptr<Wire> attempt_;  ///< It takes the place of `wire_` when it opens.
  /// Kept until the server has moved the session, since it would take their closing for the client's leaving.
  std::vector<std::unique_ptr<Wire>> retired_;
  std::optional<Ticket> ticket_;
  Bytes pass_;
  ControlCodec codec_;
  LinkFaults faults_;
  Time now_{};
  Time heard_{};
  Time dialled_ = Time::min();
  std::uint64_t bytes_received_ = 0;
  std::uint64_t bytes_sent_ = 0;
  bool lost_ = false;
  bool asking_ = false;  ///< `wire_` has sent `Resume`, and has no answer yet.
  bool closed_ = false;
};

}  // namespace tidepool::detail
