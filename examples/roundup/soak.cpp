#include "tidepool/soak.hpp"

#include "herd.hpp"
#include "rules.hpp"

int main(int argc, char** argv) {
  const auto script = [game = Game()](tp::Client& client, tp::Random& /*random*/) { herd(game, client); };
  return tp::run_soak<RoundupRules>(argc, argv, {.script = script});
}
