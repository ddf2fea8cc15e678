// Wraps another transport: it agrees on keys with each peer, and then encrypts every message.
#pragma once

#include <atomic>
#include <unordered_map>

#include "common/base/ring.hpp"
#include "common/net/crypto/cipher.hpp"

namespace tidepool::detail {

class EncryptedTransport final : public Transport, private TransportListener {
 public:
  enum class Side : std::uint8_t { listener, dialer };
  enum class Clock : std::uint8_t { given, steady };

  /// Any thread may read them.
  struct Stats {
    std::atomic<std::size_t> rejected_packets = 0;  ///< Junk, changed or repeated.
    std::atomic<std::size_t> failed_exchanges = 0;
  };

  EncryptedTransport(std::unique_ptr<Transport> plain, Side side, Time connect_timeout, Clock clock);

  /// For a listener, before its first `poll`. Otherwise the listener has a random identity. Giving the same one again
  /// writes nothing, so that is safe on any thread.
  void set_identity(const KeyPair& identity) {
    if (own_.public_key != identity.public_key) own_ = identity;
  }
  /// For a dialer, before its first `poll`: it will connect only to the server that has this key.
  void expect_server(const PublicKey& server) { server_ = server; }
  /// For a dialer: the key of the server that it expects, or has connected to.
  [[nodiscard]] const std::optional<PublicKey>& server() const { return server_; }
  [[nodiscard]] const Stats& stats() const { return stats_; }

  void poll(Time now, TransportListener& listener) override;
  void send(PeerId peer, Channel channel, ByteView bytes) override;
  void flush() override { plain_->flush(); }
  void close(PeerId peer) override;
  [[nodiscard]] bool closing() const override { return plain_->closing(); }
  [[nodiscard]] std::size_t max_datagram(PeerId peer) const override;
  [[nodiscard]] std::string address(PeerId peer) const override;
  [[nodiscard]] Time silence(PeerId peer) const override { return plain_->silence(peer); }
  [[nodiscard]] Time state_age(PeerId peer) const override { return plain_->state_age(peer); }
  [[nodiscard]] bool simulated() const override { return plain_->simulated(); }
  [[nodiscard]] EncryptedTransport* encrypted() override { return this; }

 private:
  struct Waiting {
    Time since{};
    PeerId peer = 0;
  };

  void on_open(PeerId peer) override;
  void on_message(PeerId peer, Channel channel, ByteView bytes) override;
  void on_close(PeerId peer, CloseReason reason) override;

  void on_offer(PeerId peer, ByteView offer);
  void on_answer(PeerId peer, ByteView answer);
  void open(PeerId peer, const SessionKeys& keys);
  void fail_exchange(PeerId peer, CloseReason reason);
  void abort_tampered(PeerId peer);
  [[nodiscard]] bool is_open(PeerId peer) const;

  std::unique_ptr<Transport> plain_;
  Side side_;
  Time connect_timeout_;
  Clock clock_;
  KeyPair own_;  ///< A listener's identity, or the ephemeral pair of a dialer's one connection.
  std::optional<PublicKey> server_;
  std::unordered_map<PeerId, std::optional<Cipher>> peers_;  ///< With no cipher until keys are agreed.
  Ring<Waiting> waiting_;
  // There are two buffers because a listener may send while it still holds a received message.
  std::vector<std::uint8_t> encrypted_, decrypted_;
  TransportListener* listener_ = nullptr;
  Time now_{};
  Stats stats_;
};

}  // namespace tidepool::detail
