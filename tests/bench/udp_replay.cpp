// A run over encrypted ENet on loopback, with bare ENet moving the same packets after each tick.
#include <sys/resource.h>

#include "common/net/udp/plain_udp.hpp"
#include "common/net/udp/udp_transport.hpp"
#include "server/network/queued_transport.hpp"
#include "tests/bench/timing.hpp"
#include "tests/bench/udp_clients.hpp"
#include "tidepool/sealing.hpp"

namespace tidepool::bench {
namespace {

constexpr std::size_t kUdpAndIpBytes = 28;

/// Sits below the encryption, and records the size of each packet that passes.
class PacketSizeLog final : public Transport, private TransportListener {
 public:
  explicit PacketSizeLog(std::unique_ptr<Transport> udp) : udp_(std::move(udp)) {}

  std::vector<PacketShape> sent, received;
  /// A network thread must leave the socket alone between ticks, or its reading would not be timed.
  std::atomic<bool> reading = false;

  [[nodiscard]] detail::UdpTraffic traffic() const { return static_cast<const detail::UdpTransport&>(*udp_).sent(); }

  void poll(Time now, TransportListener& listener) override {
    listener_ = &listener;
    if (reading) udp_->poll(now, *this);
  }
  void send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override {
    sent.push_back(shape_of(peer, bytes));
    udp_->send(peer, channel, bytes);
  }
  void flush() override { udp_->flush(); }
  void close(PeerId peer) override { udp_->close(peer); }
  [[nodiscard]] bool closing() const override { return udp_->closing(); }
  [[nodiscard]] std::size_t max_datagram(PeerId peer) const override { return udp_->max_datagram(peer); }
  [[nodiscard]] std::string address(PeerId peer) const override { return udp_->address(peer); }

 private:
  /// The low bits of an id are its peer's slot.
  static PacketShape shape_of(PeerId peer, std::span<const std::uint8_t> bytes) {
    return {static_cast<std::uint32_t>(peer & detail::UdpTransport::kMaxPeers),
            static_cast<std::uint32_t>(bytes.size())};
  }
  void on_open(PeerId peer) override { listener_->on_open(peer); }
  void on_message(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override {
    received.push_back(shape_of(peer, bytes));
    listener_->on_message(peer, channel, bytes);
  }
  void on_close(PeerId peer, CloseReason reason) override { listener_->on_close(peer, reason); }

  std::unique_ptr<Transport> udp_;
  TransportListener* listener_ = nullptr;
};

class UdpRun : public TraceRun {
 public:
  using TraceRun::TraceRun;

 private:
  Result<std::unique_ptr<Transport>> listen(const TransportOptions& limits) override {
    TransportOptions patient = limits;
    patient.connect_timeout = std::chrono::minutes(1);
    auto udp = detail::listen_plain_udp("127.0.0.1:0", patient);
    if (!udp) return udp.error();
    auto bare = BareServer::listen(header.clients);
    if (!bare) return bare.error();
    bare_ = std::move(*bare);
    port_ = udp->port;
    auto size_log = std::make_unique<PacketSizeLog>(std::move(udp->transport));
    size_log_ = size_log.get();
    auto sealed = seal_listener(std::move(size_log));
    if (options.threads == 1) return sealed;
    network_ = std::make_shared<detail::NetworkThread>(std::move(sealed), patient.connect_timeout);
    return std::unique_ptr<Transport>(std::make_unique<detail::QueuedTransport>(network_, /*starts=*/true));
  }
  [[nodiscard]] std::uint32_t packet_threads() const override { return std::max(options.threads, 2U) - 2; }

  double tick(Server& server, Time now, Phase phase) override {
    size_log_->sent.clear();
    size_log_->received.clear();
    const detail::UdpTraffic before = size_log_->traffic();
    const double all_before = process_seconds();
    size_log_->reading = true;
    if (std::exchange(has_ticked_, true) && network_) network_->settle();
    size_log_->reading = !network_;
    const double spent = cpu_us([&] { server.tick(now); });
    if (network_) network_->settle();
    if (phase != Phase::measured) return spent;
    all_threads_us_.push_back((process_seconds() - all_before) * 1e6);
    ticks_us_.push_back(spent);
    const detail::UdpTraffic after = size_log_->traffic();
    wire_bytes_ += after.bytes - before.bytes + kUdpAndIpBytes * (after.datagrams - before.datagrams);
    return spent;
  }

  Result<bool> show(Time now, Records records, Phase phase) override {
    std::vector<UdpClients::Named> born;
    for (const yardstick::Record& record : records) {
      if (record.op == yardstick::kActivate) born.push_back({record.id, rules.actors()[record.id]});
    }
    const bool joining = phase == Phase::joining;
    if (joining) size_log_->sent = size_log_->received = {};
    const auto answer =
        clients_.play({now, port_, bare_.port(), joining, phase == Phase::measured}, born, size_log_->received);
    if (!answer) return answer.error();
    set_enet_clock(now);
    std::size_t read = 0;
    const double spent = cpu_us([&] { read = bare_.tick(size_log_->sent); });
    if (read != size_log_->received.size())
      return Error{ErrorCode::network, "loopback lost packets; raise net.core.rmem_max to 4194304"};
    if (phase == Phase::measured) floors_us_.push_back(spent);
    return answer->seated && bare_.connected() == header.clients;
  }

  Result<void> finish(Figures& figures) override {
    const auto answer = clients_.play({.last = true}, {}, {});
    if (!answer) return answer.error();
    static_cast<MirrorFigures&>(figures) = answer->figures;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    figures.udp = {median(ticks_us_),
                   quantile(ticks_us_, 0.99),
                   median(all_threads_us_),
                   static_cast<double>(wire_bytes_) / static_cast<double>(ticks_us_.size()) / header.clients,
                   static_cast<double>(usage.ru_maxrss) / 1024,
                   median(floors_us_)};
    return {};
  }

  UdpClients clients_{options};
  BareServer bare_;
  PacketSizeLog* size_log_ = nullptr;
  std::uint16_t port_ = 0;
  std::vector<double> ticks_us_, all_threads_us_, floors_us_;
  std::shared_ptr<detail::NetworkThread> network_;
  bool has_ticked_ = false;
  std::uint64_t wire_bytes_ = 0;
};

}  // namespace

Result<Figures> replay_udp(const ReplayOptions& options) {
  auto trace = TraceStream::open(options.trace);
  if (!trace) return trace.error();
  return UdpRun(std::move(*trace), options).run();
}

}  // namespace tidepool::bench
