#include "examples/arena/arena.hpp"
#include "tidepool/soak.hpp"

int main(int argc, char** argv) {
  return tp::run_soak(argc, argv, {},
                      {.program = "tidepool-soak",
                       .read_embedded = arena::read_embedded,
                       .embedded_game = arena::kEmbeddedGame,
                       .named_rules = {{"arena", arena::make_rules}}});
}
