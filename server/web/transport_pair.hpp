// Two listeners as one.
#pragma once

#include <array>
#include <memory>

#include "tidepool/transport.hpp"

namespace tidepool::detail {

/// The lowest bit of a peer's id says which of the two has it.
class TransportPair final : public Transport, private TransportListener {
 public:
  TransportPair(std::unique_ptr<Transport> first, std::unique_ptr<Transport> second)
      : both_{std::move(first), std::move(second)} {}

  void poll(Time now, TransportListener& listener) override {
    listener_ = &listener;
    for (polled_ = 0; polled_ < both_.size(); ++polled_) both_[polled_]->poll(now, *this);
  }
  void send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override {
    of(peer).send(peer / 2, channel, bytes);
  }
  void flush() override {
    for (const auto& each : both_) each->flush();
  }
  void close(PeerId peer) override { of(peer).close(peer / 2); }
  [[nodiscard]] bool closing() const override { return both_[0]->closing() || both_[1]->closing(); }
  [[nodiscard]] std::size_t max_datagram(PeerId peer) const override { return of(peer).max_datagram(peer / 2); }
  [[nodiscard]] std::string address(PeerId peer) const override { return of(peer).address(peer / 2); }
  [[nodiscard]] Time silence(PeerId peer) const override { return of(peer).silence(peer / 2); }
  [[nodiscard]] Time state_age(PeerId peer) const override { return of(peer).state_age(peer / 2); }

 private:
  [[nodiscard]] Transport& of(PeerId peer) const { return *both_[peer % 2 == 0 ? 0 : 1]; }

  void on_open(PeerId peer) override { listener_->on_open(2 * peer + polled_); }
  void on_message(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override {
    listener_->on_message(2 * peer + polled_, channel, bytes);
  }
  void on_close(PeerId peer, CloseReason reason) override { listener_->on_close(2 * peer + polled_, reason); }

  std::array<std::unique_ptr<Transport>, 2> both_;
  TransportListener* listener_ = nullptr;
  std::size_t polled_ = 0;
};

}  // namespace tidepool::detail
