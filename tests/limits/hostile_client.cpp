#include "tests/limits/hostile_client.hpp"

#include <malloc.h>

#ifdef __SANITIZE_ADDRESS__
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): GCC has no header for it.
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace tidepool::testing {

void HostileClient::join() {
  greet();
  for (int i = 0; i < 6; ++i) {
    poll();
    rig_.step();
  }
  ASSERT_TRUE(player);
}

void HostileClient::send(const detail::Ack& ack, const std::optional<detail::InputRecord>& input) const {
  std::array<std::uint8_t, detail::kMaxDatagramBytes> buffer{};
  detail::ByteWriter out(buffer.data());
  detail::write_client_packet(out, ack, input);
  send(Channel::state, out.written());
}

void HostileClient::report(const detail::Mismatch& mismatch) const {
  std::array<std::uint8_t, detail::Mismatch::kMaxBytes> buffer{};
  detail::ByteWriter out(buffer.data());
  detail::write_mismatch(out, mismatch);
  send({}, detail::InputRecord{.kind = detail::kMismatchKind, .bits = out.written()});
}

void HostileClient::on_open(PeerId /*peer*/) {
  open = true;
  if (greets_) send(Channel::control, detail::encode(detail::Hello{.name = "hostile"}));
}

void HostileClient::on_message(PeerId /*peer*/, Channel channel, detail::ByteView bytes) {
  if (channel == Channel::state) {
    if (on_state) on_state(bytes);
    return;
  }
  const detail::Control message = *detail::ControlCodec().decode(bytes, detail::kMaxServerMessageBytes);
  if (const auto* welcome = std::get_if<detail::Welcome>(&message)) {
    player = welcome->player;
    send(Channel::control, detail::encode(detail::Ready{welcome->manifest.number}));
  }
  if (const auto* match = std::get_if<detail::MatchStart>(&message))
    send(Channel::control, detail::encode(detail::Loaded{match->number}));
  if (const auto* why = std::get_if<Disconnect>(&message)) goodbye = *why;
}

GameConfig roomy_game() {
  GameConfig config = fuzz::Game::get().config;
  config.settings = {.max_players = 16};
  config.manifest.view_radius = 0;
  return config;
}

Bytes junk(Random& random, std::size_t size) {
  Bytes bytes(size);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.next());
  return bytes;
}

std::ptrdiff_t heap_bytes() {
#ifdef __SANITIZE_ADDRESS__
  return static_cast<std::ptrdiff_t>(__sanitizer_get_current_allocated_bytes());
#else
  const auto heap = mallinfo2();
  return static_cast<std::ptrdiff_t>(heap.uordblks + heap.hblkhd);
#endif
}

::testing::AssertionResult has_pool(const Client& client, World& world, PoolId pool) {
  std::size_t count = 0;
  for (const Actor actor : world.actors(pool)) {
    const auto view = client.find(actor.id());
    if (!view) return ::testing::AssertionFailure() << "actor " << actor.index() << " is missing";
    if (length(view->relative_transform_at(static_cast<double>(client.tick())).position -
               actor.relative_transform().position) > 0.02F)
      return ::testing::AssertionFailure() << "actor " << actor.index() << " is out of place";
    ++count;
  }
  if (count == client.actors(pool).size()) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "the client has " << client.actors(pool).size() << " actors, not " << count;
}

::testing::AssertionResult ended_as(const Disconnect* end, DisconnectReason reason, std::string_view words) {
  if (end == nullptr) return ::testing::AssertionFailure() << "the connection has not ended";
  if (end->reason == reason && end->message.find(words) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "it ended as " << to_string(end->reason) << ": " << end->message;
}

}  // namespace tidepool::testing
