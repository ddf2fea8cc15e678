// Keeps the network's own work out of the server's timed tick. The server still pays for copying each message out.
#pragma once

#include <memory>
#include <vector>

#include "tidepool/transport.hpp"

namespace tidepool::bench {

/// What a transport and its listener tell each other, kept for later.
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

/// All that a server heard, by which another can do the very same work with no clients.
struct ReplayReader {
  std::vector<CallQueue> ticks{};
  std::size_t max_datagram = 0;
};

class StagedTransport final : public Transport, private TransportListener {
 public:
  /// It writes the tape; with no network it plays it instead.
  StagedTransport(std::unique_ptr<Transport> network, ReplayReader& tape);

  /// Before the tick, and after it.
  void take_in(Time now);
  void give_out();
  /// Of all that the server has sent.
  [[nodiscard]] std::size_t sent_hash() const { return sent_hash_; }

  void poll(Time now, TransportListener& listener) override;
  void send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override {
    out_.add({Call::message, channel, {}, peer}, bytes);
  }
  void flush() override {}
  void close(PeerId peer) override { out_.add({Call::close, {}, {}, peer}, {}); }
  [[nodiscard]] bool closing() const override { return false; }
  [[nodiscard]] std::size_t max_datagram(PeerId /*peer*/) const override { return tape_.max_datagram; }
  [[nodiscard]] std::string address(PeerId /*peer*/) const override { return "memory"; }

 private:
  using Call = CallQueue::Call;

  void on_open(PeerId peer) override {
    tape_.max_datagram = network_->max_datagram(peer);
    in_.add({Call::open, {}, {}, peer}, {});
  }
  void on_message(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override {
    in_.add({Call::message, channel, {}, peer}, bytes);
  }
  void on_close(PeerId peer, CloseReason reason) override { in_.add({Call::close, {}, reason, peer}, {}); }

  std::unique_ptr<Transport> network_;
  ReplayReader& tape_;
  std::size_t played_ = 0;
  std::size_t sent_hash_ = 0;
  CallQueue in_, out_;
};

}  // namespace tidepool::bench
