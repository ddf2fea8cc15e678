// Adds lag and loss to a client's real transport, as a memory link would.
#pragma once

#include <memory>

#include "common/net/memory/lane.hpp"
#include "common/net/memory/packet_queue.hpp"

namespace tidepool::detail {

class FaultyTransport final : public Transport, private TransportListener {
 public:
  explicit FaultyTransport(std::unique_ptr<Transport> real, std::uint64_t seed = 1)
      : real_(std::move(real)), in_{Lane(seed)}, out_{Lane(seed + 1)} {}
  FaultyTransport(const FaultyTransport&) = delete;
  FaultyTransport& operator=(const FaultyTransport&) = delete;
  /// Sends at once what it still holds, which may be a goodbye.
  ~FaultyTransport() override;

  /// For messages from now on, each way.
  void set_faults(const LinkFaults& faults);

  void poll(Time now, TransportListener& listener) override;
  void send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override;
  void flush() override { real_->flush(); }
  void close(PeerId peer) override;
  [[nodiscard]] bool closing() const override { return real_->closing(); }
  [[nodiscard]] std::size_t max_datagram(PeerId peer) const override { return real_->max_datagram(peer); }
  [[nodiscard]] std::string address(PeerId peer) const override { return real_->address(peer); }
  [[nodiscard]] Time silence(PeerId peer) const override;
  [[nodiscard]] Time state_age(PeerId peer) const override { return real_->state_age(peer); }
  [[nodiscard]] SealedTransport* sealed() override { return real_->sealed(); }

 private:
  struct Way {
    Lane lane;
    PacketQueue queue{};
    std::vector<LinkPacket> held{};  ///< Reliable ones, while the link is down.
    std::size_t count = 0;           ///< In the queue.
  };

  void on_open(PeerId peer) override;
  void on_message(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override;
  void on_close(PeerId peer, CloseReason reason) override;

  [[nodiscard]] bool clear(const Way& way) const { return !faulty_ && way.count == 0; }
  void delay(Way& way, LinkPacket::Kind kind, PeerId peer, std::span<const std::uint8_t> bytes) const;
  void send_due(Time now);
  void send_all();

  std::unique_ptr<Transport> real_;
  TransportListener* listener_ = nullptr;
  Way in_, out_;
  Time now_{};
  Time up_until_{};
  bool faulty_ = false;
  bool closed_ = false;
};

}  // namespace tidepool::detail
