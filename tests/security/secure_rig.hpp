// A server with a key and its clients, over an encrypted in-memory link in virtual time.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/rig.hpp"
#include "tidepool/token.hpp"

namespace tidepool {

void PrintTo(DisconnectReason reason, std::ostream* out);

namespace testing {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using WireBytes = std::span<const std::uint8_t>;

inline Bytes bytes_in(std::string_view text) { return {text.begin(), text.end()}; }
inline bool holds(WireBytes all, WireBytes part) { return !std::ranges::search(all, part).empty(); }

/// Keeps what a transport reports.
struct MessageLog : TransportListener {
  void on_open(PeerId id) override { peer = id; }
  void on_message(PeerId /*id*/, Channel channel, WireBytes bytes) override {
    (channel == Channel::control ? control : state).emplace_back(bytes.begin(), bytes.end());
  }
  void on_close(PeerId /*id*/, CloseReason reason) override { closed.push_back(reason); }

  PeerId peer = 0;
  std::vector<Bytes> control, state;
  std::vector<CloseReason> closed;
};

/// Gives what is to arrive in place of an encrypted message.
using Tampering = std::function<std::vector<Bytes>(Direction, Channel, const Bytes&)>;

struct TestClient {
  Client* operator->() { return &*client; }
  /// Nothing while it is connected.
  [[nodiscard]] std::optional<DisconnectReason> ending() const;
  [[nodiscard]] std::string message() const { return client->disconnect_reason()->message; }

  Tampering tampering{};        ///< For all of its connections.
  std::vector<PeerId> peers{};  ///< One for each of them.
  std::optional<Client> client{};
  bool crashed = false;
};

class SecureRig : public ::testing::Test {
 protected:
  struct Push {
    int number = 0;
  };

  SecureRig();
  /// A client says goodbye as it is destroyed, and by then what a test's tampering refers to is gone.
  ~SecureRig() override {
    for (TestClient& test_client : test_clients) test_client.tampering = {};
  }

  /// With `options` and `config` as they are now, in place of any server before.
  void start();
  [[nodiscard]] std::string token(TokenClaims claims) const;
  TestClient& dial(ClientOptions given, Tampering tampering = {});
  /// Steps until it has joined or been refused.
  TestClient& join(const ClientOptions& given, const Tampering& tampering = {});
  TestClient& join_with(const std::string& text) { return join({.token = text}); }
  void step(int ticks = 1);
  [[nodiscard]] bool step_until(const std::function<bool()>& done);
  /// Its present connections never work again, and new ones do.
  void cut(const TestClient& test_client);

  World& world() { return server->world(); }
  Player player_of(TestClient& test_client) { return *world().find(test_client->player_id()); }

  Schema schema;
  PoolId pawn = schema.pool("Pawn", {.size = 8});
  Field<int> health = schema.field<int>(pawn, "health", {.max = 100'000, .initial = 100});
  Field<int> ammo = schema.field<int>(pawn, "ammo", {.max = 50, .owner_only = true});
  Input<Push> push = schema.input<Push>("push", {{&Push::number, "number", {.max = 100'000}}});
  ServerEvent<Push> told = schema.server_event<Push>("told", {{&Push::number, "number"}});
  ClientEvent<Push> asked = schema.client_event<Push>("asked", {{&Push::number, "number"}}, {.rate = 200});

  ServerKey key = ServerKey::generate();
  WallTime date{std::chrono::days(20'000)};  ///< The server's, which moves only when a test moves it.
  GameConfig config;
  ServerOptions options;
  LinkFaults faults{};  ///< Of connections that are dialled from now on.
  MemoryLink link{1};
  ScriptedRules rules;
  std::string log;
  std::optional<Server> server;
  std::deque<TestClient> test_clients;
  Time now{};
};

}  // namespace testing
}  // namespace tidepool
