// A Welcome and later manifests, each followed by a little state that the client must read as they describe it.
#include "common/protocol/control.hpp"
#include "tests/fuzz/game.hpp"
#include "tests/fuzz/scripted_server.hpp"

namespace tidepool::fuzz {
namespace {

bool run_manifest(Data input) { return play_to_client(read_script(input)); }

std::vector<Bytes> manifest_seeds() {
  std::vector<Bytes> seeds;
  for (const std::uint32_t seed : {0U, 2U, 5U, 9U, 15U})
    seeds.push_back(write_script(record_session(seed, 8).to_client));
  const Bytes least = detail::encode(detail::Welcome{.manifest = {.pools = {PoolDesc{{.size = 1}, "Only"}}}});
  seeds.push_back(write_script(std::vector{ScriptEntry{.kind = ScriptEntry::Kind::unpacked, .bytes = least}}));
  return seeds;
}

const Registration kManifest({"manifest", run_manifest, manifest_seeds, 400});

}  // namespace
}  // namespace tidepool::fuzz
