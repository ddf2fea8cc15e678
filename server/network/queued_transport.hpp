// A game's end of the network thread: a transport that only fills and empties queues.
#pragma once

#include "server/network/network_thread.hpp"

namespace tidepool::detail {

class QueuedTransport final : public Transport {
 public:
  /// With `starts`, this is the network's only game, and its first `poll` starts the thread.
  QueuedTransport(std::shared_ptr<NetworkThread> network, bool starts)
      : network_(std::move(network)), starts_(starts) {}
  QueuedTransport(const QueuedTransport&) = delete;
  QueuedTransport& operator=(const QueuedTransport&) = delete;
  ~QueuedTransport() override { network_->post(mailbox_, outbound_, /*last=*/true); }

  [[nodiscard]] const std::shared_ptr<Mailbox>& mailbox() const { return mailbox_; }

  void poll(Time now, TransportListener& listener) override;
  void send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override {
    outbound_.add({.channel = channel, .peer = peer}, bytes);
  }
  void flush() override {
    if (!outbound_.empty()) network_->post(mailbox_, outbound_);
  }
  void close(PeerId peer) override {
    if (peers_.erase(peer) > 0) outbound_.add({.kind = CallQueue::Kind::close, .peer = peer});
  }
  [[nodiscard]] bool closing() const override { return !outbound_.empty() || network_->closing(*mailbox_); }

  [[nodiscard]] std::size_t max_datagram(PeerId peer) const override { return find(peer).max_datagram; }
  [[nodiscard]] std::string address(PeerId peer) const override { return find(peer).address; }
  [[nodiscard]] Time silence(PeerId peer) const override { return since(find(peer).heard); }
  [[nodiscard]] Time state_age(PeerId peer) const override { return since(find(peer).state_arrived); }
  [[nodiscard]] EncryptedTransport* encrypted() override { return network_->encrypted(); }

 private:
  struct Peer {
    Time heard = Time::max(), state_arrived = Time::max();
    std::size_t max_datagram = 0;
    std::string address{};
  };

  /// An empty one unless it is open.
  [[nodiscard]] const Peer& find(PeerId peer) const;
  [[nodiscard]] Time since(Time then) const { return then < polled_ ? polled_ - then : Time(); }

  std::shared_ptr<NetworkThread> network_;
  bool starts_;
  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  CallQueue inbound_, outbound_;
  std::unordered_map<PeerId, Peer> peers_;
  Time polled_{};
};

}  // namespace tidepool::detail
