// A client's transport that is a table of C functions.
#include "client/c_api/objects.hpp"
#include "common/base/ticks.hpp"
#include "tidepool/sealing.hpp"

namespace tidepool::c_api {
namespace {

constexpr std::uint32_t kSmallestDatagram = 512, kLargestDatagram = 1200;
/// So that a poll ends, however fast packets come.
constexpr int kMostPacketsPerPoll = 4096;

/// One connection. It tells the table to close exactly once.
class TableTransport final : public Transport {
 public:
  TableTransport(const tp_transport& table, std::uint64_t connection, Time connect_timeout)
      : table_(table), connection_(connection), connect_timeout_(connect_timeout) {}
  TableTransport(const TableTransport&) = delete;
  TableTransport& operator=(const TableTransport&) = delete;
  ~TableTransport() override { close(kServer); }

  void poll(Time now, TransportListener& listener) override {
    if (!deadline_) deadline_ = now + connect_timeout_;
    for (int count = 0; count < kMostPacketsPerPoll && connection_ != 0; ++count) {
      tp_packet packet{};
      call_back(table_.receive, table_.user, connection_, &packet);
      if (packet.kind == TP_PACKET_NONE) break;
      take(packet, listener);
    }
    if (!open_ && connection_ != 0 && now >= *deadline_) take({TP_PACKET_LOST, nullptr, 0}, listener);
  }
  void send(PeerId /*peer*/, Channel channel, std::span<const std::uint8_t> bytes) override {
    if (!open_ || (channel == Channel::state && bytes.size() > table_.max_datagram)) return;
    call_back(table_.send, table_.user, connection_, to_c(channel == Channel::control), bytes.data(), bytes.size());
  }
  void flush() override {
    if (open_) call_back(table_.flush, table_.user, connection_);
  }
  void close(PeerId /*peer*/) override {
    open_ = false;
    if (connection_ != 0) call_back(table_.close, table_.user, std::exchange(connection_, 0));
  }
  [[nodiscard]] bool closing() const override { return false; }
  [[nodiscard]] std::size_t max_datagram(PeerId /*peer*/) const override { return open_ ? table_.max_datagram : 0; }
  [[nodiscard]] std::string address(PeerId /*peer*/) const override { return open_ ? "server" : ""; }
  [[nodiscard]] Time silence(PeerId /*peer*/) const override {
    const double seconds = open_ ? call_back(table_.silence, table_.user, connection_) : 0;
    return seconds > 0 ? detail::to_time(std::min(seconds, limits::kMaxSeconds)) : Time::zero();
  }

 private:
  static constexpr PeerId kServer = 1;

  void take(const tp_packet& packet, TransportListener& listener) {
    if (packet.kind == TP_PACKET_OPENED && !std::exchange(open_, true)) listener.on_open(kServer);
    if (open_ && (packet.kind == TP_PACKET_RELIABLE || packet.kind == TP_PACKET_UNRELIABLE)) {
      // It is copied, since the listener may call the transport before it has read all of it.
      const std::span bytes =
          array_of(static_cast<const std::uint8_t*>(packet.bytes), packet.length, "a packet's bytes");
      received_.assign(bytes.begin(), bytes.end());
      listener.on_message(kServer, packet.kind == TP_PACKET_RELIABLE ? Channel::control : Channel::state, received_);
    }
    if (packet.kind != TP_PACKET_CLOSED && packet.kind != TP_PACKET_LOST) return;
    CloseReason reason = packet.kind == TP_PACKET_CLOSED ? CloseReason::closed : CloseReason::timed_out;
    if (!open_) reason = CloseReason::unreachable;
    close(kServer);
    listener.on_close(kServer, reason);
  }

  tp_transport table_;
  std::uint64_t connection_;
  Time connect_timeout_;
  std::optional<Time> deadline_;
  bool open_ = false;
  Bytes received_;
};

}  // namespace

decltype(ClientOptions::redial) make_dialer(const tp_transport& table, const ClientOptions& options) {
  if (table.dial == nullptr || table.receive == nullptr || table.send == nullptr || table.close == nullptr)
    reject("a transport needs dial, receive, send and close");
  tp_transport own = table;
  if (own.max_datagram == 0) own.max_datagram = kLargestDatagram;
  if (own.max_datagram < kSmallestDatagram || own.max_datagram > kLargestDatagram)
    reject("max_datagram is " + std::to_string(own.max_datagram) + ", expected 512 to 1200");
  return [own, timeout = options.connect_timeout]() -> Result<std::unique_ptr<Transport>> {
    const std::uint64_t connection = call_back(own.dial, own.user);
    if (connection == 0) return Error{ErrorCode::network, "the transport could not dial"};
    std::unique_ptr<Transport> plain = std::make_unique<TableTransport>(own, connection, timeout);
    return own.unencrypted != 0 ? std::move(plain) : seal_dialer(std::move(plain), timeout);
  };
}

}  // namespace tidepool::c_api
