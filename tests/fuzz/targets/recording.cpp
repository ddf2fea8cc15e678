// A recording, played with seeks. Unless the first byte is odd, each chunk's check is made right first.
#include "common/recording/chunk.hpp"
#include "tests/fuzz/game.hpp"
#include "tests/fuzz/scripted_server.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::fuzz {
namespace {

void mend_checks(Bytes& file) {
  using detail::ChunkHeader;
  for (std::size_t at = detail::kRecordingLeadBytes; at + ChunkHeader::kBytes <= file.size();) {
    const ChunkHeader header = detail::read_chunk_header(Data(file).subspan(at).first<ChunkHeader::kBytes>());
    at += ChunkHeader::kBytes;
    if (header.size > file.size() - at) return;
    const std::uint32_t check = detail::check_of_chunk(header, Data(file).subspan(at, header.size));
    for (std::size_t byte = 0; byte < 4; ++byte) file[at - 4 + byte] = static_cast<std::uint8_t>(check >> 8 * byte);
    at += header.size;
  }
}

bool run_recording(Data input) {
  if (input.empty()) return false;
  Bytes file(input.begin() + 1, input.end());
  if (input[0] % 2 == 0) mend_checks(file);
  auto client = Client::open_replay(
      {}, file, {.delivery = input[0] / 2 % 2 == 0 ? Delivery::on_arrival : Delivery::on_render_time});
  if (!client) return false;
  Replay& replay = *client->replay();
  for (std::size_t poll = 0; client->state() != ConnectionState::disconnected; ++poll) {
    require(poll < 3 * file.size(), "stepping comes to an end");
    if (poll == 5) replay.seek(replay.info().length * 9 / 10);
    if (poll == 9) replay.seek(replay.info().length / 100);
    replay.step();
    client->poll({});
    read_everything(*client);
  }
  require(client->players().empty(), "nothing is left in the mirror after the end");
  return client->disconnect_reason()->reason == DisconnectReason::shutdown;
}

/// A client's, with keyframes, a new pool and a new level; and a server's.
std::vector<Bytes> recording_seeds() {
  std::vector<Bytes> seeds{{0}, {2}};
  const Game& game = Game::get();
  GameConfig config = game.config;
  config.settings.timeout = 10;  // Over the stalls below, which bring keyframes about.
  testing::Rig rig(game.schema, config, 1, {.record = testing::record_into(seeds[1])});
  Random random(1);
  rig.rules.ticking = [&] { game.stir(rig.world(), random); };
  rig.dial({}, {.record = testing::record_into(seeds[0])});
  for (int tick = 0; tick < 20; ++tick) {
    if (tick == 8)
      require(rig.world().rebuild_pools(std::vector{PoolDesc{{.size = 2}, "Extra"}}).ok(), "a pool is added");
    if (tick == 12) require(rig.world().levels().change("Ramp").ok(), "the level changes");
    if (tick > 4) rig.stall_server(std::chrono::seconds(1));
    rig.step();
  }
  rig.server.shut_down("");
  rig.step(3);
  return seeds;
}

const Registration kRecording({"recording", run_recording, recording_seeds, 300});

}  // namespace
}  // namespace tidepool::fuzz
