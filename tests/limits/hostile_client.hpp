// What the tests of limits share: a client that breaks the protocol's rules, and measures of the harm that it does.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/protocol/client_packet.hpp"
#include "common/protocol/control.hpp"
#include "tests/fuzz/game.hpp"

namespace tidepool::testing {

/// Over the in-memory link. It answers the handshake if `greet` began one, and otherwise only does as it is told.
class HostileClient : private TransportListener {
 public:
  explicit HostileClient(Rig& rig) : rig_(rig), end_(rig.link.dial()) {}

  /// Says hello as soon as it is connected.
  void greet() { greets_ = true; }
  void poll() { end_.transport->poll(rig_.now(), *this); }
  /// Greets, and steps the rig until it is a player.
  void join();
  void send(Channel channel, detail::ByteView bytes) const { end_.transport->send(end_.peer, channel, bytes); }
  void send(const detail::Ack& ack, const std::optional<detail::InputRecord>& input = {}) const;
  void report(const detail::Mismatch& mismatch) const;

  PlayerId player{};
  bool open = false;
  bool closed = false;
  std::optional<Disconnect> goodbye{};
  std::function<void(detail::ByteView)> on_state{};

 private:
  void on_open(PeerId peer) override;
  void on_message(PeerId peer, Channel channel, detail::ByteView bytes) override;
  void on_close(PeerId /*peer*/, CloseReason /*reason*/) override { closed = true; }

  Rig& rig_;
  MemoryLink::ClientEnd end_;
  bool greets_ = false;
};

/// The fuzzers' game, with the default timeouts and checksums, and room for 16 players.
GameConfig roomy_game();
Bytes junk(Random& random, std::size_t size);
/// What this process has allocated and not freed, in C too.
std::ptrdiff_t heap_bytes();
inline constexpr std::ptrdiff_t kMiB = 1 << 20;

/// Whether the client has exactly the pool's active actors, each in its place.
::testing::AssertionResult has_pool(const Client& client, World& world, PoolId pool);
::testing::AssertionResult ended_as(const Disconnect* end, DisconnectReason reason, std::string_view words);

}  // namespace tidepool::testing
