#include "tests/security/venue.hpp"

#include "tests/support/seeded.hpp"
#include "tidepool/sealing.hpp"

namespace tidepool {

void PrintTo(DisconnectReason reason, std::ostream* out) { *out << to_string(reason); }

namespace testing {
namespace {

/// Stands on the wire, under a client's seal.
class Meddler final : public Transport, private TransportListener {
 public:
  Meddler(std::unique_ptr<Transport> wire, const Meddling& meddling) : wire_(std::move(wire)), meddling_(meddling) {}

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
    return meddling_ ? meddling_(direction, channel, copy) : std::vector<Bytes>{copy};
  }

  std::unique_ptr<Transport> wire_;
  const Meddling& meddling_;
  TransportListener* listener_ = nullptr;
};

}  // namespace

std::optional<DisconnectReason> Guest::ending() const {
  const Disconnect* why = client->disconnect_reason();
  return why != nullptr ? std::optional(why->reason) : std::nullopt;
}

Venue::Venue() {
  rules.entering = [this](Player player) { player.possess(*world().activate(pawn)); };
  options.key = key;
  options.wall_clock = [this] { return date; };
  options.log = [this](std::string_view line) { log.append(line).append("\n"); };
}

void Venue::start() {
  rules.declared = schema;
  // The link cuts the old server off, so its clients hear no goodbye: as after a crash.
  server = *Server::create(tidepool::testing::seeded(config), rules,
                           seal_listener(link.listen(transport_options(config.settings))), options);
}

std::string Venue::token(TokenClaims claims) const {
  if (claims.issued == WallTime()) claims.issued = date;
  return *issue_token(key, claims);
}

Guest& Venue::dial(ClientOptions given, Meddling meddling) {
  if (!server) start();
  Guest& guest = guests.emplace_back(Guest{.meddling = std::move(meddling)});
  const auto connect = [this, &guest]() -> Result<std::unique_ptr<Transport>> {
    auto [wire, peer] = link.dial(faults);
    guest.peers.push_back(peer);
    return seal_dialer(std::make_unique<Meddler>(std::move(wire), guest.meddling));
  };
  if (!given.redial) given.redial = connect;
  guest.client = *Client::connect(schema, *connect(), given);
  return guest;
}

Guest& Venue::join(const ClientOptions& given, const Meddling& meddling) {
  Guest& guest = dial(given, meddling);
  EXPECT_TRUE(step_until([&] { return guest->pawn() || guest.ending(); }));
  step(2);
  return guest;
}

void Venue::step(int ticks) {
  for (int i = 0; i < ticks; ++i) {
    now += Time(1s) / 30;
    server->tick(now);
    for (Guest& guest : guests) {
      if (!guest.crashed) guest->poll(now);
    }
  }
}

bool Venue::step_until(const std::function<bool()>& done) {
  for (int i = 0; i < 3000 && !done(); ++i) step();
  return done();
}

void Venue::cut(const Guest& guest) {
  for (const PeerId peer : guest.peers) link.set_faults(peer, {.loss = 1});
}

}  // namespace testing
}  // namespace tidepool
