#include "examples/arena/arena.hpp"

int main(int argc, char** argv) {
  return tp::run_server(argc, argv,
                        {.program = "tidepool-server",
                         .read_embedded = arena::read_embedded,
                         .embedded_game = arena::kEmbeddedGame,
                         .named_rules = {{"arena", arena::make_rules}}});
}
