// A pool table: CSV or JSON, in any encoding.
#include "common/base/text.hpp"
#include "tests/fuzz/target.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool::fuzz {
namespace {

bool run_table(Data input) {
  const auto game =
      load_game("table", [&](const std::string& /*path*/) -> Result<std::string> { return text_of(input); });
  if (game) return true;
  const std::string& message = game.error().message;
  require(message.starts_with("table:") && detail::printable(message) == message,
          "a refusal is one printable line that names the file: " + message);
  return false;
}

std::vector<Bytes> table_seeds() {
  std::vector<Bytes> seeds;
  for (const char* path : {"examples/arena/game/DT_AIPool.csv", "examples/arena/game/DT_EffectPool.csv",
                           "examples/arena/game/DT_ProjectilePool.csv", "tests/fixtures/tables/DT_AIPool.csv",
                           "tests/fixtures/tables/DT_NiagaraPool.csv", "tests/fixtures/tables/DT_ParticlePool.json"}) {
    seeds.push_back(source_file(path));
  }
  Bytes utf16{0xff, 0xfe};
  for (const std::uint8_t letter : seeds.front()) utf16.insert(utf16.end(), {letter, 0});
  seeds.push_back(utf16);
  return seeds;
}

const Registration kTables({"tables", run_table, table_seeds, 2000});

}  // namespace
}  // namespace tidepool::fuzz
