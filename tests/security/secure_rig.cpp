#include "tests/security/secure_rig.hpp"

#include "tests/support/seeded.hpp"
#include "tidepool/sealing.hpp"

namespace tidepool {

void PrintTo(DisconnectReason reason, std::ostream* out) { *out << to_string(reason); }

namespace testing {
namespace {

/// Sits below a client's encryption, where it can change the encrypted messages.
class TamperingTransport final : public Transport, private TransportListener {
 public:
  TamperingTransport(std::unique_ptr<Transport> wire, const Tampering& tampering)
      : wire_(std::move(wire)), tampering_(tampering) {}

  void poll(Time now, TransportListener& listener) override {
    listener_ = &listener;
    wire_->poll(now, *this);
  }
  void send(PeerId peer, Channel channel, WireBytes bytes) override {
    for (const Bytes& each : meddle(Direction::to_server, channel, bytes)) wire_->send(peer, channel, each);
  }
  void flush() override { wire_->flush(); }
  void close(PeerId peer) override { wire_->close(peer); }
  [[nodiscard]] bool closing() const override { return wire_->closing(); }
  [[nodiscard]] std::size_t max_datagram(PeerId peer) const override { return wire_->max_datagram(peer); }
  [[nodiscard]] std::string address(PeerId peer) const override { return wire_->address(peer); }
  [[nodiscard]] Time silence(PeerId peer) const override { return wire_->silence(peer); }

 private:
  void on_open(PeerId peer) override { listener_->on_open(peer); }
  void on_message(PeerId peer, Channel channel, WireBytes bytes) override {
    for (const Bytes& each : meddle(Direction::to_client, channel, bytes)) listener_->on_message(peer, channel, each);
  }
  void on_close(PeerId peer, CloseReason reason) override { listener_->on_close(peer, reason); }

  [[nodiscard]] std::vector<Bytes> meddle(Direction direction, Channel channel, WireBytes bytes) const {
    const Bytes copy(bytes.begin(), bytes.end());
    return tampering_ ? tampering_(direction, channel, copy) : std::vector<Bytes>{copy};
  }

  std::unique_ptr<Transport> wire_;
  const Tampering& tampering_;
  TransportListener* listener_ = nullptr;
};

}  // namespace

std::optional<DisconnectReason> TestClient::ending() const {
  const Disconnect* why = client->disconnect_reason();
  return why != nullptr ? std::optional(why->reason) : std::nullopt;
}

SecureRig::SecureRig() {
  rules.entering = [this](Player player) { player.possess(*world().activate(pawn)); };
  options.key = key;
  options.wall_clock = [this] { return date; };
  options.log = [this](std::string_view line) { log.append(line).append("\n"); };
}

void SecureRig::start() {
  rules.declared = schema;
  // The link cuts the old server off, so its clients hear no goodbye: as after a crash.
  server = *Server::create(tidepool::testing::seeded(config), rules,
                           seal_listener(link.listen(transport_options(config.settings))), options);
}

std::string SecureRig::token(TokenClaims claims) const {
  if (claims.issued == WallTime()) claims.issued = date;
  return *issue_token(key, claims);
}

TestClient& SecureRig::dial(ClientOptions given, Tampering tampering) {
  if (!server) start();
  TestClient& test_client = test_clients.emplace_back(TestClient{.tampering = std::move(tampering)});
  const auto connect = [this, &test_client]() -> Result<std::unique_ptr<Transport>> {
    auto [wire, peer] = link.dial(faults);
    test_client.peers.push_back(peer);
    return seal_dialer(std::make_unique<TamperingTransport>(std::move(wire), test_client.tampering));
  };
  if (!given.redial) given.redial = connect;
  test_client.client = *Client::connect(schema, *connect(), given);
  return test_client;
}

TestClient& SecureRig::join(const ClientOptions& given, const Tampering& tampering) {
  TestClient& test_client = dial(given, tampering);
  EXPECT_TRUE(step_until([&] { return test_client->pawn() || test_client.ending(); }));
  step(2);
  return test_client;
}

void SecureRig::step(int ticks) {
  for (int i = 0; i < ticks; ++i) {
    now += Time(1s) / 30;
    server->tick(now);
    for (TestClient& test_client : test_clients) {
      if (!test_client.crashed) test_client->poll(now);
    }
  }
}

bool SecureRig::step_until(const std::function<bool()>& done) {
  for (int i = 0; i < 3000 && !done(); ++i) step();
  return done();
}

void SecureRig::cut(const TestClient& test_client) {
  for (const PeerId peer : test_client.peers) link.set_faults(peer, {.loss = 1});
}

}  // namespace testing
}  // namespace tidepool
