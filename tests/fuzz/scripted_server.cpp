#include "tests/fuzz/scripted_server.hpp"

#include <algorithm>
#include <deque>

#include "tests/fuzz/game.hpp"
#include "tools/bots/counting_engine.hpp"

namespace tidepool::fuzz {
namespace {

/// Opens at its first poll, and then delivers what is due, up to a cut. What it is sent goes nowhere.
class ScriptedTransport final : public Transport {
 public:
  explicit ScriptedTransport(std::deque<const ScriptEntry*>& due) : due_(due) {}

  void poll(Time /*now*/, TransportListener& listener) override {
    if (!std::exchange(decrypted_, true)) listener.on_open(1);
    for (; !due_.empty() && !closed_; due_.pop_front()) {
      const ScriptEntry& entry = *due_.front();
      closed_ = entry.kind == ScriptEntry::Kind::cut;
      if (closed_) {
        listener.on_close(1, CloseReason::timed_out);
      } else {
        listener.on_message(1, entry.kind == ScriptEntry::Kind::state ? Channel::state : Channel::control, entry.bytes);
      }
    }
  }
  void send(PeerId /*peer*/, Channel channel, Data bytes) override {
    require(channel == Channel::control || bytes.size() <= max_datagram(1), "a client's packet fits any datagram");
  }
  void flush() override {}
  void close(PeerId /*peer*/) override { closed_ = true; }
  [[nodiscard]] bool closing() const override { return false; }
  [[nodiscard]] std::size_t max_datagram(PeerId /*peer*/) const override { return 512; }
  [[nodiscard]] std::string address(PeerId /*peer*/) const override { return "script"; }

 private:
  std::deque<const ScriptEntry*>& due_;
  bool decrypted_ = false;
  bool closed_ = false;
};

void read_items(std::span<const ItemView> items) {
  for (const ItemView& item : items) {
    (void)std::tuple(item.value("padding"), item.value("text"), item.part(), item.cleared_quietly(),
                     *item.local<int>());
  }
}

}  // namespace

std::size_t read_everything(const Client& client) {
  std::size_t count = 0;
  const auto read = [&](const ActorView& actor) {
    (void)std::tuple(actor.transform(), actor.transform_at(static_cast<double>(client.tick()) - 2.5),
                     actor.render_transform(), actor.velocity(), actor.socket(), actor.asset(), actor.parent(),
                     actor.age(), actor.value("text"), actor.effect(), actor.body_style(), actor.lists_complete());
    read_items(actor.parts());
    ++count;
  };
  for (const Event& event : client.events()) {
    read(event.actor);
    (void)std::tuple(event.message.value("padding"), event.message.value("text"), event.player.name());
    read_items(event.items);
  }
  for (const PlayerView& player : client.players()) {
    if (const auto pawn = player.pawn()) read(*pawn);
  }
  (void)std::tuple(client.stats(), client.predicted_pawn(), client.server_time(), client.world_value("phase"));
  if (client.manifest() == nullptr) return count;
  for (const PoolDesc& pool : client.manifest()->pools) std::ranges::for_each(client.actors(PoolId(pool.name)), read);
  return count;
}

bool play_to_client(std::span<const ScriptEntry> entries) {
  std::deque<const ScriptEntry*> due;
  const auto dial = [&]() -> Result<std::unique_ptr<Transport>> {
    return std::unique_ptr<Transport>(std::make_unique<ScriptedTransport>(due));
  };
  const bool draws = !entries.empty() && entries.front().second;
  // It declares nothing, so that it takes any manifest.
  Client client = *Client::connect(
      {}, *dial(), {.delivery = draws ? Delivery::on_render_time : Delivery::on_arrival, .redial = dial});
  apps::CountingEngine engine;
  Scene scene(client, engine);
  Random random(1);
  Time now{};
  const auto frame = [&](int ticks) {
    client.poll(now);
    Game::get().play(client, random);
    scene.update(now);
    read_everything(client);
    now += std::chrono::milliseconds(33) * ticks;
  };
  for (const ScriptEntry& entry : entries) {
    due.push_back(&entry);
    if (entry.ticks > 0) frame(entry.ticks);
    if (client.state() == ConnectionState::disconnected) return false;
  }
  frame(30);
  frame(1);
  const bool joined = client.manifest() != nullptr && client.state() != ConnectionState::disconnected;
  (void)client.traffic();
  client.disconnect();
  frame(1);
  require(client.players().empty(), "nothing is left in the mirror after the end");
  return joined;
}

}  // namespace tidepool::fuzz
