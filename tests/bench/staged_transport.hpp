// Keeps the network's own work out of the server's timed tick. The server still pays for copying each message out.
#pragma once

#include <memory>
#include <vector>

#include "tidepool/transport.hpp"

namespace tidepool::bench {

/// Calls between a transport and its listener, queued to be made later.
class CallQueue {
 public:
  enum class Call : std::uint8_t { open, message, close };
  struct Entry {
    Call call;
    Channel channel;
    CloseReason reason;
    PeerId peer;
    std::size_t size = 0;
  };

  /// Room for a busy tick, so that its own growth is not taken for the server's.
  void reserve() {
    entries_.reserve(1 << 12);
    bytes_.reserve(1 << 20);
  }
  void add(Entry entry, std::span<const std::uint8_t> bytes) {
    entry.size = bytes.size();
    entries_.push_back(entry);
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }
  template <class Visit>
  void drain(Visit visit) {
    const std::uint8_t* next = bytes_.data();
    for (const Entry& entry : entries_) {
      visit(entry, std::span(next, entry.size));
      next += entry.size;
    }
    entries_.clear();
    bytes_.clear();
  }

 private:
  std::vector<Entry> entries_;
  std::vector<std::uint8_t> bytes_;
};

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
    out_.add({Call::message, channel, {}, peer}, bytes);
  }
  void flush() override {}
  void close(PeerId peer) override { out_.add({Call::close, {}, {}, peer}, {}); }
  [[nodiscard]] bool closing() const override { return false; }
  [[nodiscard]] std::size_t max_datagram(PeerId /*peer*/) const override { return recording_.max_datagram; }
  [[nodiscard]] std::string address(PeerId /*peer*/) const override { return "memory"; }

 private:
  using Call = CallQueue::Call;

  void on_open(PeerId peer) override {
    recording_.max_datagram = network_->max_datagram(peer);
    in_.add({Call::open, {}, {}, peer}, {});
  }
  void on_message(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override {
    in_.add({Call::message, channel, {}, peer}, bytes);
  }
  void on_close(PeerId peer, CloseReason reason) override { in_.add({Call::close, {}, reason, peer}, {}); }

  std::unique_ptr<Transport> network_;
  RecordedInput& recording_;
  std::size_t played_ = 0;
  std::size_t sent_hash_ = 0;
  CallQueue in_, out_;
};

}  // namespace tidepool::bench
