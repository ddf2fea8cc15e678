#include "tests/release/transcript.hpp"

#include <fstream>
#include <sstream>

#include "common/seal/key_exchange.hpp"
#include "common/transport/limits.hpp"
#include "tests/soak/model/values.hpp"
#include "tidepool/server.hpp"

namespace tidepool::testing {
namespace {

constexpr int kStepsBetweenStates = 50;
constexpr std::size_t kSealedMessages = 16;

/// Tells its listener one half of a transcript, a step in each poll, whatever it is sent.
class Reciter final : public Transport {
 public:
  Reciter(const Transcript& transcript, Direction direction) : transcript_(transcript), direction_(direction) {}

  void poll(Time /*now*/, TransportListener& listener) override {
    if (step_ == 0) listener.on_open(1);
    for (const Sent& sent : transcript_) {
      // The server reads in its next tick what the client sends.
      const int due = sent.step + (direction_ == Direction::to_server ? 1 : 0);
      if (sent.direction == direction_ && due == step_) listener.on_message(1, sent.channel, sent.bytes);
    }
    ++step_;
  }
  void send(PeerId /*peer*/, Channel /*channel*/, std::span<const std::uint8_t> /*bytes*/) override {}
  void flush() override {}
  void close(PeerId /*peer*/) override {}
  [[nodiscard]] bool closing() const override { return false; }
  [[nodiscard]] std::size_t max_datagram(PeerId /*peer*/) const override { return detail::kMaxDatagram; }
  [[nodiscard]] std::string address(PeerId /*peer*/) const override { return "transcript"; }

 private:
  const Transcript& transcript_;
  Direction direction_;
  int step_ = 0;
};

Time time_of_step(int step) { return Time(std::chrono::seconds(step)) / 30; }

void note_poll(const Client& client, int step, Text& heard) {
  std::ranges::move(sorted(events_of(client)), std::back_inserter(heard));
  if (step % kStepsBetweenStates == kStepsBetweenStates - 1 && client.state() == ConnectionState::joined)
    std::ranges::move(state_of(client), std::back_inserter(heard));
}

struct Stick {
  float x = 0, y = 0;
  Angle aim{};
  bool fire = false, jump = false;
};
struct Chat {
  std::string text{};
  Vec3 place{};
};

struct Listener : Rules {
  [[nodiscard]] Schema schema() const override { return declared; }
  void on_start(World& world) override {
    world
        .on_event(chat,
                  [this](Player /*from*/, const Chat& said) {
                    heard.push_back("chat " + to_text(Values{said.text, said.place}));
                  })
        .keep();
  }
  void on_join(World& /*world*/, Player player) override {
    heard.push_back("join " + player.name() + " " + std::string(player.payload().begin(), player.payload().end()));
  }
  void on_tick(World& world) override {
    for (const auto& [player, input] : world.inputs(move))
      heard.push_back("input " + to_text(Values{input.x, input.y, input.aim.radians, input.fire, input.jump}));
  }
  void on_leave(World& /*world*/, Player /*player*/, const Disconnect& why) override {
    heard.push_back("leave " + std::string(to_string(why.reason)));
  }

  Schema declared;
  Input<Stick> move = declared.input<Stick>(
      "move",
      {{&Stick::x, "x"}, {&Stick::y, "y"}, {&Stick::aim, "aim"}, {&Stick::fire, "fire"}, {&Stick::jump, "jump"}});
  ClientEvent<Chat> chat = declared.client_event<Chat>("chat", {{&Chat::text, "text"}, {&Chat::place, "place"}});
  Text heard;
};

Sent sealed_by(detail::Cipher& cipher, Sent sent) {
  Bytes sealed(sent.bytes.size() + detail::seal_overhead(sent.channel));
  cipher.seal(sent.channel, sent.bytes, sealed.data());
  sent.bytes = std::move(sealed);
  return sent;
}

detail::SessionKeys client_keys(const Bytes& answer, const ServerKey& key) {
  return std::get<detail::Agreement>(detail::take_answer(answer, detail::identity_of(key))).keys;
}

}  // namespace

Text read_lines(const std::filesystem::path& file) {
  std::ifstream in(file);
  Text lines;
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  if (lines.empty()) detail::fail(file.string() + " is missing or empty");
  return lines;
}

void write_lines(const std::filesystem::path& file, const Text& lines) {
  std::ofstream out(file);
  for (const std::string& line : lines) out << line << '\n';
}

Text lines_of(const Transcript& transcript) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  Text lines;
  for (const auto& [step, direction, channel, bytes] : transcript) {
    std::string& line = lines.emplace_back(std::to_string(step) + (direction == Direction::to_client ? " > " : " < ") +
                                           (channel == Channel::control ? "control " : "state "));
    for (const std::uint8_t byte : bytes) line += {kDigits[byte / 16U], kDigits[byte % 16U]};
  }
  return lines;
}

Transcript transcript_of(const Text& lines) {
  Transcript transcript;
  for (const std::string& line : lines) {
    Sent& sent = transcript.emplace_back();
    std::string direction, channel, hex;
    std::istringstream(line) >> sent.step >> direction >> channel >> hex;
    sent.direction = direction == ">" ? Direction::to_client : Direction::to_server;
    sent.channel = channel == "control" ? Channel::control : Channel::state;
    for (std::size_t at = 0; at < hex.size(); at += 2)
      sent.bytes.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(at, 2), nullptr, 16)));
  }
  return transcript;
}

Text hear_as_client(const Transcript& transcript) {
  Client client = *Client::connect(Schema(), std::make_unique<Reciter>(transcript, Direction::to_client));
  Text heard;
  for (int step = 0; step <= transcript.back().step; ++step) {
    client.poll(time_of_step(step));
    note_poll(client, step, heard);
  }
  return heard;
}

Text hear_replay(const std::filesystem::path& recording) {
  Client client = *Client::open_replay(Schema(), recording.string());
  Text heard;
  for (int step = 0; client.state() != ConnectionState::disconnected; ++step) {
    client.replay()->step();
    client.poll({});
    note_poll(client, step, heard);
  }
  heard.push_back("end " + std::string(to_string(client.disconnect_reason()->reason)));
  return heard;
}

Text hear_as_server(const Transcript& transcript, const std::filesystem::path& game) {
  Listener rules;
  Server server =
      *Server::create(*load_game(game.string()), rules, std::make_unique<Reciter>(transcript, Direction::to_server));
  for (int step = 0; step <= transcript.back().step + 2; ++step) server.tick(time_of_step(step));
  return rules.heard;
}

Transcript seal_opening(const Transcript& plain, const ServerKey& key) {
  const Bytes offer = detail::make_offer(detail::identity_of(key));
  const detail::OfferOutcome outcome = detail::answer_offer(offer, detail::identity_of(key));
  detail::Cipher server(outcome.keys.value()), client(client_keys(outcome.answer, key));
  Transcript sealed{{0, Direction::to_server, Channel::control, offer},
                    {0, Direction::to_client, Channel::control, outcome.answer}};
  for (const Sent& sent : std::span(plain).first(kSealedMessages))
    sealed.push_back(sealed_by(sent.direction == Direction::to_client ? server : client, sent));
  return sealed;
}

Transcript open_as_client(const Transcript& sealed, const Transcript& plain, const ServerKey& key) {
  detail::Cipher client(client_keys(sealed.at(1).bytes, key));
  Transcript opened;
  for (std::size_t i = 2; i < sealed.size(); ++i) {
    Sent sent = sealed[i];
    Bytes room(sent.bytes.size());
    if (sent.direction == Direction::to_server) {
      if (sealed_by(client, plain.at(i - 2)) == sent) opened.push_back(plain[i - 2]);
    } else if (const auto bytes = client.open(sent.channel, sent.bytes, room.data())) {
      sent.bytes.assign(bytes->begin(), bytes->end());
      opened.push_back(std::move(sent));
    }
  }
  return opened;
}

}  // namespace tidepool::testing
