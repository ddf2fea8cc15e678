// What a server sends after a sound Welcome: state packets with their blocks, events, levels and matches.
#include "tests/fuzz/game.hpp"
#include "tests/fuzz/scripted_server.hpp"

namespace tidepool::fuzz {
namespace {

bool run_blocks(Data input) {
  static const ScriptEntry welcome = record_session(0, 4).to_client.at(0);
  std::vector<ScriptEntry> entries = read_script(input);
  entries.insert(entries.begin(), {welcome.kind, !entries.empty() && entries.front().second, 0, welcome.bytes});
  return play_to_client(entries);
}

std::vector<Bytes> block_seeds() {
  std::vector<Bytes> seeds;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    std::vector<ScriptEntry> entries = record_session(seed, 8 + 2 * static_cast<int>(seed)).to_client;
    entries.at(1).second = seed % 4 < 2;
    seeds.push_back(write_script(std::span(entries).subspan(1)));
  }
  return seeds;
}

const Registration kBlocks({"blocks", run_blocks, block_seeds, 400});

}  // namespace
}  // namespace tidepool::fuzz
