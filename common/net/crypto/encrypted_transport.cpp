#include "common/net/crypto/encrypted_transport.hpp"

#include "common/net/crypto/key_exchange.hpp"
#include "common/net/limits.hpp"

namespace tidepool {
namespace detail {
namespace {

/// Every message of a running game fits. A larger one, such as a manifest or a mesh, gets a temporary buffer.
constexpr std::size_t kMostKeptBytes = 16 << 10;

std::uint8_t* room_for(std::size_t size, std::vector<std::uint8_t>& kept, std::vector<std::uint8_t>& passing) {
  std::vector<std::uint8_t>& buffer = size <= kMostKeptBytes ? kept : passing;
  if (buffer.size() < size) buffer.resize(size <= kMostKeptBytes ? kMostKeptBytes : size);
  return buffer.data();
}

}  // namespace

EncryptedTransport::EncryptedTransport(std::unique_ptr<Transport> plain, Side side, Time connect_timeout, Clock clock)
    : plain_(std::move(plain)),
      side_(side),
      connect_timeout_(connect_timeout),
      clock_(clock),
      encrypted_(kMaxDatagram),
      decrypted_(kMaxDatagram) {
  if (!plain_) fail("a null transport cannot be encrypted");
  if (side == Side::listener) own_ = KeyPair::generate();
}

bool EncryptedTransport::is_open(PeerId peer) const {
  const auto found = peers_.find(peer);
  return found != peers_.end() && found->second.has_value();
}

void EncryptedTransport::poll(Time now, TransportListener& listener) {
  now_ = clock_ == Clock::steady ? steady_now() : now;
  listener_ = &listener;
  plain_->poll(now, *this);
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const auto [since, peer] = waiting_.front();
    if (is_open(peer) || !peers_.contains(peer)) continue;
    if (now_ - since < connect_timeout_) break;
    fail_exchange(peer, CloseReason::unreachable);
  }
}

void EncryptedTransport::send(PeerId peer, Channel channel, ByteView bytes) {
  const auto found = peers_.find(peer);
  if (found == peers_.end() || !found->second) return;
  std::vector<std::uint8_t> passing;
  std::uint8_t* out = room_for(bytes.size() + encryption_overhead(channel), encrypted_, passing);
  plain_->send(peer, channel, found->second->encrypt(channel, bytes, out));
}

void EncryptedTransport::close(PeerId peer) {
  if (!is_open(peer)) return;
  peers_.erase(peer);
  plain_->close(peer);
}

std::size_t EncryptedTransport::max_datagram(PeerId peer) const {
  return is_open(peer) ? std::max(plain_->max_datagram(peer), kSealedStateBytes) - kSealedStateBytes : 0;
}

std::string EncryptedTransport::address(PeerId peer) const {
  return is_open(peer) ? plain_->address(peer) : std::string();
}

void EncryptedTransport::on_open(PeerId peer) {
  peers_.try_emplace(peer);
  waiting_.push_back({now_, peer});
  if (side_ == Side::listener) return;
  own_ = KeyPair::generate();
  plain_->send(peer, Channel::control, make_offer(own_));
}

void EncryptedTransport::on_message(PeerId peer, Channel channel, ByteView bytes) {
  const auto found = peers_.find(peer);
  if (found == peers_.end()) return;
  if (std::optional<Cipher>& cipher = found->second) {
    std::vector<std::uint8_t> passing;
    if (const auto message = cipher->decrypt(channel, bytes, room_for(bytes.size(), decrypted_, passing))) {
      listener_->on_message(peer, channel, *message);
      return;
    }
    ++stats_.rejected_packets;
    if (channel == Channel::control) abort_tampered(peer);
  } else if (channel == Channel::state) {
    ++stats_.rejected_packets;
  } else if (side_ == Side::listener) {
    on_offer(peer, bytes);
  } else {
    on_answer(peer, bytes);
  }
}

void EncryptedTransport::on_close(PeerId peer, CloseReason reason) {
  const bool was_open = is_open(peer);
  peers_.erase(peer);
  if (was_open || side_ == Side::dialer) listener_->on_close(peer, was_open ? reason : CloseReason::unreachable);
}

void EncryptedTransport::on_offer(PeerId peer, ByteView offer) {
  const OfferOutcome outcome = answer_offer(offer, own_);
  if (outcome.keys) {
    plain_->send(peer, Channel::control, outcome.answer);
    open(peer, *outcome.keys);
  } else {
    fail_exchange(peer, CloseReason::incompatible);
  }
}

void EncryptedTransport::on_answer(PeerId peer, ByteView answer) {
  const auto outcome = take_answer(answer, own_);
  // Once the ephemeral secret is wiped, nobody can derive the keys from captured traffic.
  own_ = {};
  const auto* agreement = std::get_if<Agreement>(&outcome);
  if (agreement == nullptr) {
    fail_exchange(peer, std::get<CloseReason>(outcome));
  } else if (server_ && *server_ != agreement->server) {
    fail_exchange(peer, CloseReason::wrong_server);
  } else {
    server_ = agreement->server;
    open(peer, agreement->keys);
  }
}

void EncryptedTransport::open(PeerId peer, const SessionKeys& keys) {
  peers_.at(peer).emplace(keys);
  listener_->on_open(peer);
}

void EncryptedTransport::fail_exchange(PeerId peer, CloseReason reason) {
  ++stats_.failed_exchanges;
  peers_.erase(peer);
  plain_->close(peer);
  if (side_ == Side::dialer) listener_->on_close(peer, reason);
}

// The forged message may have displaced a real one, which the transport will not resend. The empty message fails to
// decrypt too, so the other side also treats the connection as tampered with, and not as closed on purpose.
void EncryptedTransport::abort_tampered(PeerId peer) {
  plain_->send(peer, Channel::control, {});
  close(peer);
  listener_->on_close(peer, CloseReason::tampered);
}

}  // namespace detail

std::unique_ptr<Transport> seal_listener(std::unique_ptr<Transport> plain, Time connect_timeout) {
  using Encrypted = detail::EncryptedTransport;
  return std::make_unique<Encrypted>(std::move(plain), Encrypted::Side::listener, connect_timeout,
                                     Encrypted::Clock::given);
}

std::unique_ptr<Transport> seal_dialer(std::unique_ptr<Transport> plain, Time connect_timeout) {
  using Encrypted = detail::EncryptedTransport;
  return std::make_unique<Encrypted>(std::move(plain), Encrypted::Side::dialer, connect_timeout,
                                     Encrypted::Clock::given);
}

}  // namespace tidepool
