// All that clients send, into a real server: Hello, Resume, acks, inputs, events and reports. A bystander must not
// notice.
#include <array>

#include "common/protocol/client_packet.hpp"
#include "common/protocol/control.hpp"
#include "tests/fuzz/game.hpp"

namespace tidepool::fuzz {
namespace {

constexpr int kMostScriptTicks = 120;

/// No fuzzer could guess the secret, so a Resume that has this one is given the true one.
Bytes stand_in_secret() { return bytes_of("the true secret!"); }

void swap_secret(Bytes& message, const Bytes* was, const Bytes& now) {
  auto decoded = detail::ControlCodec().decode(message, detail::kMaxClientMessageBytes);
  auto* resume = decoded ? std::get_if<detail::Resume>(&*decoded) : nullptr;
  if (resume == nullptr || (was != nullptr && resume->secret != *was)) return;
  resume->secret = now;
  // A seed is played to a server that sends fewer events than the one that it was recorded from.
  if (was == nullptr) resume->received = 0;
  message = detail::encode(*resume);
}

/// A client that sends what it is told to.
struct ScriptedClient : TransportListener {
  void on_open(PeerId /*peer*/) override {}
  void on_close(PeerId /*peer*/, CloseReason /*reason*/) override {}
  void on_message(PeerId /*peer*/, Channel channel, Data bytes) override {
    if (channel == Channel::state) return;
    const auto message = codec.decode(bytes, detail::kMaxServerMessageBytes);
    require(static_cast<bool>(message), "the server's messages are well formed");
    refused |= std::holds_alternative<Disconnect>(*message);
    if (const auto* welcome = std::get_if<detail::Welcome>(&*message)) secret = welcome->secret;
  }

  void say(ScriptEntry& entry, const Bytes& true_secret) {
    const Channel channel = entry.kind == ScriptEntry::Kind::state ? Channel::state : Channel::control;
    if (const Bytes stand_in = stand_in_secret(); channel == Channel::control && !true_secret.empty())
      swap_secret(entry.bytes, &stand_in, true_secret);
    ends.back().transport->send(ends.back().peer, channel, entry.bytes);
  }

  std::vector<MemoryLink::ClientEnd> ends;  ///< Only the last is polled, so the others fall silent.
  detail::ControlCodec codec;
  Bytes secret;
  bool refused = false;
};

GameConfig quick_game() {
  GameConfig config = Game::get().config;
  config.manifest.view_radius = 0;
  return config;
}

bool run_client_messages(Data input) {
  static const GameConfig config = quick_game();
  testing::Rig rig(Game::get().schema, config);
  testing::Seat& bystander = rig.join();
  bystander.keeps_heard = false;
  std::array<ScriptedClient, 2> scripted_clients;
  int ticks = 0;
  const auto step = [&](int count) {
    for (; count > 0 && ticks++ < kMostScriptTicks; --count) {
      for (ScriptedClient& scripted : scripted_clients) {
        if (!scripted.ends.empty()) scripted.ends.back().transport->poll(rig.now(), scripted);
      }
      rig.step();
    }
  };
  for (ScriptEntry& entry : read_script(input)) {
    ScriptedClient& scripted = scripted_clients[entry.second ? 1 : 0];
    if (scripted.ends.empty() || entry.kind == ScriptEntry::Kind::cut) {
      scripted.ends.push_back(rig.link.dial());
      step(2);
    }
    if (entry.kind != ScriptEntry::Kind::cut) scripted.say(entry, scripted_clients[0].secret);
    step(entry.ticks);
    if (ticks >= kMostScriptTicks) break;
  }
  ticks = 0;
  step(2);
  require(bystander->state() == ConnectionState::joined && bystander->stats().checksum_mismatches == 0,
          "the bystander is unharmed");
  require(bystander->players().size() == rig.world().player_count(), "the bystander is up to date");
  return rig.world().player_count() > 1 && !scripted_clients[0].refused;
}

ScriptEntry mismatch_entry() {
  std::array<std::uint8_t, 64> report{}, packet{};
  detail::ByteWriter bits(report.data()), out(packet.data());
  detail::write_mismatch(bits, {.handle = 0, .key = 1000});
  detail::write_client_packet(out, {}, detail::InputRecord{.kind = detail::kMismatchKind, .bits = bits.written()});
  return {.ticks = 1, .bytes = {out.written().begin(), out.written().end()}};
}

std::vector<Bytes> client_message_seeds() {
  std::vector<Bytes> seeds;
  for (const std::uint32_t seed : {0U, 3U, 4U, 5U, 8U, 9U}) {
    std::vector<ScriptEntry> entries = record_session(seed, seed % 5 == 3 ? 26 : 12).to_server;
    for (ScriptEntry& entry : entries) {
      if (entry.kind != ScriptEntry::Kind::state) swap_secret(entry.bytes, nullptr, stand_in_secret());
    }
    entries.push_back(mismatch_entry());
    seeds.push_back(write_script(entries));
  }
  return seeds;
}

const Registration kClientMessages({"client_messages", run_client_messages, client_message_seeds, 200});

}  // namespace
}  // namespace tidepool::fuzz
