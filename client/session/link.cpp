#include "client/session/link.hpp"

#include "common/net/crypto/sealed_transport.hpp"
#include "common/net/crypto/token.hpp"

namespace tidepool::detail {
namespace {

constexpr Time kRedialPause = std::chrono::milliseconds(250);
constexpr std::size_t kMostRetiredWires = 8;

}  // namespace

Link::Link(std::unique_ptr<Transport> transport, const ClientOptions& options, Listener& listener)
    : options_(options), listener_(listener), wire_(std::make_unique<Wire>(*this, std::move(transport))) {
  if (const auto pinned = read_public_key(options.server_key)) wire_->transport.sealed()->expect_server(*pinned);
  if (options.token.empty()) return;
  TokenParts token = *read_token(options.token);
  wire_->transport.sealed()->expect_server(token.server);
  pass_ = std::move(token.pass);
}

void Link::Wire::on_open(PeerId id) {
  peer = id;
  open = true;
  if (link.closed_) {
    transport.close(id);
  } else if (this == link.attempt_.get()) {
    link.ask_to_resume();
  } else {
    link.listener_.on_open();
  }
}

void Link::Wire::on_message(PeerId /*id*/, Channel channel, ByteView bytes) {
  if (link.closed_) return;
  link.bytes_received_ += bytes.size();
  if (channel == Channel::control) {
    link.on_control(bytes);
  } else {
    link.listener_.on_state(bytes);
  }
}

void Link::Wire::on_close(PeerId /*id*/, CloseReason reason) {
  open = false;
  failed = true;
  const bool mendable = link.ticket_ && (reason == CloseReason::timed_out || reason == CloseReason::tampered);
  if (this == link.wire_.get()) {
    if (!mendable) link.listener_.on_failure(disconnect_for(reason), false);
  } else if (reason == CloseReason::wrong_server) {
    link.listener_.on_failure(
        {DisconnectReason::not_resumed, "the server has restarted, or another has taken its address"}, false);
  }
}

void Link::put(Channel channel, ByteView bytes) {
  bytes_sent_ += bytes.size();
  wire_->transport.send(wire_->peer, channel, bytes);
}

void Link::send(const Control& message) {
  const ByteView bytes = codec_.encode(message);
  if (ticket_) ticket_->log.keep(bytes);
  if (!asking_) put(Channel::control, bytes);
}

void Link::send_state(ByteView packet) { put(Channel::state, packet); }

void Link::close(const Disconnect* goodbye) {
  closed_ = true;
  if (goodbye != nullptr) put(Channel::control, codec_.encode(*goodbye));
  wire_->transport.close(wire_->peer);
  flush();
}

void Link::simulate(const LinkFaults& faults) {
  faults_ = faults;
  wire_->transport.set_faults(faults);
  if (attempt_) attempt_->transport.set_faults(faults);
}

void Link::on_control(ByteView bytes) {
  auto message = codec_.decode(bytes, kMaxServerMessageBytes);
  if (!message) {
    listener_.on_failure({DisconnectReason::bad_message, message.error().message}, true);
    return;
  }
  if (const auto* resumed = std::get_if<Resumed>(&*message); resumed != nullptr && asking_) {
    on_resumed(*resumed);
    return;
  }
  if (ticket_) {
    const auto* received = std::get_if<Received>(&*message);
    if (received != nullptr && ticket_->log.acknowledge(received->count)) return;
    if (ticket_->log.count_received(bytes)) put(Channel::control, codec_.encode(Received{ticket_->log.received()}));
  } else if (const auto* welcome = std::get_if<Welcome>(&*message);
             welcome != nullptr && !welcome->secret.empty() && can_redial()) {
    ticket_ = Ticket{welcome->player, welcome->secret};
  }
  listener_.on_control(*message);
}

void Link::ask_to_resume() {
  if (retired_.size() == kMostRetiredWires) retired_.erase(retired_.begin());
  retired_.push_back(std::exchange(wire_, std::move(attempt_)));
  asking_ = true;
  put(Channel::control,
      codec_.encode(Resume{ticket_->player, ticket_->secret, ++ticket_->attempts, ticket_->log.received()}));
}

void Link::on_resumed(const Resumed& resumed) {
  ControlLog& log = ticket_->log;
  if (!log.whole() || !log.acknowledge(resumed.received)) {
    listener_.on_failure(
        {DisconnectReason::not_resumed, "the client could not keep all the reliable messages that the server missed"},
        true);
    return;
  }
  asking_ = false;
  retired_.clear();
  log.resend([this](ByteView message) { put(Channel::control, message); });
}

bool Link::pin(Transport& transport) const {
  const SealedTransport* known = wire_->transport.sealed();
  if (known == nullptr) return true;
  if (transport.sealed() != nullptr) transport.sealed()->expect_server(*known->server());
  return transport.sealed() != nullptr;
}

void Link::redial() {
  if (attempt_ && !attempt_->failed && now_ < dialled_ + options_.connect_timeout) return;
  if (now_ < dialled_ + kRedialPause) return;
  dialled_ = now_;
  attempt_.reset();
  // With no network, even dialling can fail. It is tried again.
  if (auto transport = options_.redial(); transport && *transport) {
    if (!pin(**transport)) {
      listener_.on_failure({DisconnectReason::not_resumed, "the session is sealed, and what redial gave is not"}, true);
      return;
    }
    attempt_ = std::make_unique<Wire>(*this, std::move(*transport));
    attempt_->transport.set_faults(faults_);
  }
}

void Link::watch() {
  const Time quiet = wire_->open ? wire_->transport.silence(wire_->peer) : Time::zero();
  if (!wire_->failed && !asking_) heard_ = now_ - quiet;
  if (!ticket_) return;
  const bool dead = wire_->failed || quiet >= options_.resume_after;
  lost_ = dead || asking_;
  if (lost_ && silence() >= options_.timeout) {
    listener_.on_failure(disconnect_for(CloseReason::timed_out), false);
  } else if (dead) {
    redial();
  } else {
    attempt_.reset();
  }
}

void Link::poll(Time now) {
  now_ = now;
  wire_->transport.poll(now, *wire_);
  if (Wire* attempt = attempt_.get(); attempt != nullptr && !closed_) attempt->transport.poll(now, *attempt);
  if (attempt_) attempt_->transport.flush();
  if (!closed_) watch();
}

}  // namespace tidepool::detail
