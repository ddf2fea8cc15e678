#include "tests/playtest/session.hpp"

#include "common/recording/chunk.hpp"

namespace tidepool::testing {
namespace {

GameConfig session_game(const RecordedSession::Options& options) {
  GameConfig game;
  SoakSchema::add_parts(game.manifest);
  game.manifest.bounds = {{-200, -200, -20}, {200, 200, 20}};
  game.manifest.view_radius = 90;
  game.settings.budget_bytes_per_second = options.budget;
  game.settings.first_sequence = 0xff00;
  game.settings.first_tick = 0xfe80;
  return game;
}

}  // namespace

RecordedSession::RecordedSession(const Options& options)
    : rig(schema, session_game(options), options.seed,
          {.record = options.server_sink || !options.server_records ? options.server_sink : record_into(server_file)}),
      workload(rig.world(), options.seed, {.operations_per_tick = 6, .rebuilds = true, .matches = true}),
      list_workload(rig.world(), own.list_workload, options.seed),
      seat(rig.dial(options.faults, {.name = "Ann", .record = record_into(client_file)})) {
  seat.keeps_heard = false;
}

void RecordedSession::step() {
  rig.step();
  if (!first_poll_) first_poll_ = rig.now();
  const bool keeps_state = polls.size() % kStateEvery == kStateEvery - 1 && seat->state() == ConnectionState::joined;
  polls.push_back({rig.now() - *first_poll_, events_of(seat.client), keeps_state ? state_of(seat.client) : Text()});
}

void RecordedSession::play(int ticks) {
  rig.rules.ticking = [this] {
    workload.step();
    list_workload.step();
  };
  for (; ticks > 0; --ticks) step();
  rig.rules.ticking = {};
}

void RecordedSession::finish() {
  rig.server.shut_down("that is all");
  for (int left = 3000; left > 0 && seat->state() != ConnectionState::disconnected; --left) step();
  EXPECT_EQ(seat->state(), ConnectionState::disconnected);
}

std::vector<std::size_t> find_chunks(const Bytes& file, std::string_view kind) {
  using detail::ChunkHeader;
  std::vector<std::size_t> found;
  for (std::size_t at = detail::kRecordingLeadBytes; at + ChunkHeader::kBytes <= file.size();) {
    const ChunkHeader header = detail::read_chunk_header(std::span(file).subspan(at).first<ChunkHeader::kBytes>());
    if (header.kind == detail::ChunkKind{detail::chunk_code(kind)}) found.push_back(at);
    at += ChunkHeader::kBytes + header.size;
  }
  return found;
}

Text play_through(Client& client) {
  Text all;
  while (client.state() != ConnectionState::disconnected) {
    client.replay()->step();
    client.poll({});
    std::ranges::move(events_of(client), std::back_inserter(all));
  }
  return all;
}

void seek_now(Client& client, Time position) {
  client.replay()->set_paused(true);
  while (client.state() == ConnectionState::connecting) client.poll({});
  client.replay()->seek(position);
  client.poll({});
  EXPECT_TRUE(client.players().empty());
  client.poll({});
  EXPECT_FALSE(client.replay()->seeking());
}

}  // namespace tidepool::testing
