// Adds lag and loss to a client's real transport, as a memory link would.
#pragma once

#include <memory>

#include "common/net/memory/fault_simulator.hpp"
#include "common/net/memory/packet_queue.hpp"

namespace tidepool::detail {

class FaultyTransport final : public Transport, private TransportListener {
 public:
  explicit FaultyTransport(std::unique_ptr<Transport> real, std::uint64_t seed = 1)
      : real_(std::move(real)), in_{FaultSimulator(seed)}, out_{FaultSimulator(seed + 1)} {}
  FaultyTransport(const FaultyTransport&) = delete;
  FaultyTransport& operator=(const FaultyTransport&) = delete;
  /// Sends at once the messages that it is still delaying, since one may be a goodbye.
  ~FaultyTransport() override;

  /// The faults apply to later messages, in both directions.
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
  [[nodiscard]] EncryptedTransport* encrypted() override { return real_->encrypted(); }

 private:
  struct DelayLine {
    FaultSimulator simulator;
    PacketQueue queue{};
    std::vector<LinkPacket> held{};  ///< Reliable packets that wait while the link is down.
  };

  void on_open(PeerId peer) override;
  void on_message(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override;
  void on_close(PeerId peer, CloseReason reason) override;

  [[nodiscard]] bool clear(const DelayLine& line) const { return !faulty_ && line.queue.empty(); }
  void delay(DelayLine& line, LinkPacket::Kind kind, PeerId peer, std::span<const std::uint8_t> bytes) const;
  void send_due(Time now);
  void send_all();

  std::unique_ptr<Transport> real_;
  TransportListener* listener_ = nullptr;
  DelayLine in_, out_;
  Time now_{};
  Time up_until_{};
  bool faulty_ = false;
  bool closed_ = false;
};

}  // namespace tidepool::detail
