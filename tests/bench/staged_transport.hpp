// Keeps the network's own work out of the server's timed tick. The server still pays for copying each message out.
#pragma once

#include <memory>
#include <vector>

#include "server/network/call_queue.hpp"

namespace tidepool::bench {

using detail::CallQueue;

/// All that a server received, with which another server can do the same work with no clients.
struct RecordedInput {
  std::vector<CallQueue> ticks{};
  std::size_t max_datagram = 0;
};

class StagedTransport final : public Transport, private TransportListener {
 public:
  /// Records into `recording`, or plays it back if `network` is null.
  StagedTransport(std::unique_ptr<Transport> network, RecordedInput& recording);

  /// Call the first before the tick, and the second after it.
  void take_in(Time now);
  void give_out();
  /// A hash of all that the server has sent.
  [[nodiscard]] std::size_t sent_hash() const { return sent_hash_; }

  void poll(Time now, TransportListener& listener) override;
  void send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override {
    out_.add({.channel = channel, .peer = peer}, bytes);
  }
  void flush() override {}
  void close(PeerId peer) override { out_.add({.kind = Kind::close, .peer = peer}); }
  [[nodiscard]] bool closing() const override { return false; }
  [[nodiscard]] std::size_t max_datagram(PeerId /*peer*/) const override { return recording_.max_datagram; }
  [[nodiscard]] std::string address(PeerId /*peer*/) const override { return "memory"; }

 private:
  using Kind = CallQueue::Kind;

  void on_open(PeerId peer) override {
    recording_.max_datagram = network_->max_datagram(peer);
    in_.add({.kind = Kind::open, .peer = peer});
  }
  void on_message(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override {
    in_.add({.channel = channel, .peer = peer}, bytes);
  }
  void on_close(PeerId peer, CloseReason reason) override {
    in_.add({.kind = Kind::close, .reason = reason, .peer = peer});
  }

  std::unique_ptr<Transport> network_;
  RecordedInput& recording_;
  std::size_t played_ = 0;
  std::size_t sent_hash_ = 0;
  CallQueue in_, out_;
};

}  // namespace tidepool::bench
