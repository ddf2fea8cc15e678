// Keeps the network's own work out of the server's timed tick. The server still pays for copying each message out.
#pragma once

#include <memory>
#include <vector>

#include "tidepool/transport.hpp"

namespace tidepool::bench {

class StagedTransport final : public Transport, private TransportListener {
 public:
  explicit StagedTransport(std::unique_ptr<Transport> network) : network_(std::move(network)) {}

  /// Before the tick, and after it.
  void take_in(Time now) { network_->poll(now, *this); }
  void give_out();

  void poll(Time now, TransportListener& listener) override;
  void send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override {
    out_.add({Call::message, channel, {}, peer}, bytes);
  }
  void flush() override {}
  void close(PeerId peer) override { out_.add({Call::close, {}, {}, peer}, {}); }
  [[nodiscard]] bool closing() const override { return network_->closing(); }
  [[nodiscard]] std::size_t max_datagram(PeerId peer) const override { return network_->max_datagram(peer); }
  [[nodiscard]] std::string address(PeerId peer) const override { return network_->address(peer); }

 private:
  enum class Call : std::uint8_t { open, message, close };

  struct Entry {
    Call call;
    Channel channel;
    CloseReason reason;
    PeerId peer;
    std::size_t size = 0;
  };

  class Queue {
   public:
    /// With room for a busy tick, so that its own growth is not taken for the server's.
    Queue() {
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

  void on_open(PeerId peer) override { in_.add({Call::open, {}, {}, peer}, {}); }
  void on_message(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override {
    in_.add({Call::message, channel, {}, peer}, bytes);
  }
  void on_close(PeerId peer, CloseReason reason) override { in_.add({Call::close, {}, reason, peer}, {}); }

  std::unique_ptr<Transport> network_;
  Queue in_, out_;
};

}  // namespace tidepool::bench
