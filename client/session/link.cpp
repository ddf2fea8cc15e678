#include "client/session/link.hpp"

#include "common/net/crypto/encrypted_transport.hpp"
#include "common/net/crypto/token.hpp"

namespace tidepool::detail {
namespace {

constexpr Time kRedialPause = std::chrono::milliseconds(250);
constexpr std::size_t kMostRetiredConnections = 8;

}  // namespace

Link::Link(std::unique_ptr<Transport> transport, const ClientOptions& options, Listener& listener)
    : options_(options), listener_(listener), connection_(std::make_unique<Connection>(*this, std::move(transport))) {
  if (const auto pinned = read_public_key(options.server_key))
    connection_->transport.encrypted()->expect_server(*pinned);
  if (options.token.empty()) return;
  TokenParts token = *read_token(options.token);
  connection_->transport.encrypted()->expect_server(token.server);
  private_token_ = std::move(token.private_token);
}

void Link::Connection::on_open(PeerId id) {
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

void Link::Connection::on_message(PeerId /*id*/, Channel channel, ByteView bytes) {
  if (link.closed_) return;
  link.bytes_received_ += bytes.size();
  if (channel == Channel::control) {
    link.on_control(bytes);
  } else {
    link.listener_.on_state(bytes);
  }
}

void Link::Connection::on_close(PeerId /*id*/, CloseReason reason) {
  open = false;
  failed = true;
  const bool resumable = link.resume_ && (reason == CloseReason::timed_out || reason == CloseReason::tampered);
  if (this == link.connection_.get()) {
    if (!resumable) link.listener_.on_failure(disconnect_for(reason), false);
  } else if (reason == CloseReason::wrong_server) {
    link.listener_.on_failure(
        {DisconnectReason::not_resumed, "the server has restarted, or another has taken its address"}, false);
  }
}

void Link::put(Channel channel, ByteView bytes) {
  bytes_sent_ += bytes.size();
  connection_->transport.send(connection_->peer, channel, bytes);
}

void Link::send(const Control& message) {
  const ByteView bytes = codec_.encode(message);
  if (resume_) resume_->log.keep(bytes);
  if (!resuming_) put(Channel::control, bytes);
}

void Link::send_state(ByteView packet) { put(Channel::state, packet); }

void Link::close(const Disconnect* goodbye) {
  closed_ = true;
  if (goodbye != nullptr) put(Channel::control, codec_.encode(*goodbye));
  connection_->transport.close(connection_->peer);
  flush();
}

void Link::simulate(const LinkFaults& faults) {
  faults_ = faults;
  connection_->transport.set_faults(faults);
  if (attempt_) attempt_->transport.set_faults(faults);
}

void Link::on_control(ByteView bytes) {
  auto message = codec_.decode(bytes, kMaxServerMessageBytes);
  if (!message) {
    listener_.on_failure({DisconnectReason::bad_message, message.error().message}, true);
    return;
  }
  if (const auto* resumed = std::get_if<Resumed>(&*message); resumed != nullptr && resuming_) {
    on_resumed(*resumed);
    return;
  }
  if (resume_) {
    const auto* received = std::get_if<Received>(&*message);
    if (received != nullptr && resume_->log.acknowledge(received->count)) return;
    if (resume_->log.count_received(bytes)) put(Channel::control, codec_.encode(Received{resume_->log.received()}));
  } else if (const auto* welcome = std::get_if<Welcome>(&*message);
             welcome != nullptr && !welcome->secret.empty() && can_redial()) {
    resume_ = ResumeState{welcome->player, welcome->secret};
  }
  listener_.on_control(*message);
}

void Link::ask_to_resume() {
  if (retired_.size() == kMostRetiredConnections) retired_.erase(retired_.begin());
  retired_.push_back(std::exchange(connection_, std::move(attempt_)));
  resuming_ = true;
  put(Channel::control,
      codec_.encode(Resume{resume_->player, resume_->secret, ++resume_->attempts, resume_->log.received()}));
}

void Link::on_resumed(const Resumed& resumed) {
  ControlLog& log = resume_->log;
  if (!log.whole() || !log.acknowledge(resumed.received)) {
    listener_.on_failure(
        {DisconnectReason::not_resumed, "the client could not keep all the reliable messages that the server missed"},
        true);
    return;
  }
  resuming_ = false;
  retired_.clear();
  log.resend([this](ByteView message) { put(Channel::control, message); });
}

bool Link::pin(Transport& transport) const {
  const EncryptedTransport* known = connection_->transport.encrypted();
  if (known == nullptr) return true;
  if (transport.encrypted() != nullptr) transport.encrypted()->expect_server(*known->server());
  return transport.encrypted() != nullptr;
}

void Link::redial() {
  if (attempt_ && !attempt_->failed && now_ < dialled_ + options_.connect_timeout) return;
  if (now_ < dialled_ + kRedialPause) return;
  dialled_ = now_;
  attempt_.reset();
  // With no network, even dialling can fail. It is tried again.
  if (auto transport = options_.redial(); transport && *transport) {
    if (!pin(**transport)) {
      listener_.on_failure({DisconnectReason::not_resumed, "the session is encrypted, and what redial gave is not"},
                           true);
      return;
    }
    attempt_ = std::make_unique<Connection>(*this, std::move(*transport));
    attempt_->transport.set_faults(faults_);
  }
}

void Link::watch() {
  const Time quiet = connection_->open ? connection_->transport.silence(connection_->peer) : Time::zero();
  if (!connection_->failed && !resuming_) heard_ = now_ - quiet;
  if (!resume_) return;
  const bool dead = connection_->failed || quiet >= options_.resume_after;
  lost_ = dead || resuming_;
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
  connection_->transport.poll(now, *connection_);
  if (Connection* attempt = attempt_.get(); attempt != nullptr && !closed_) attempt->transport.poll(now, *attempt);
  if (attempt_) attempt_->transport.flush();
  if (!closed_) watch();
}

}  // namespace tidepool::detail
