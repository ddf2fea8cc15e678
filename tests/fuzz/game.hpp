// The game of game.toml, and real sessions of it to seed fuzzers with.
#pragma once

#include "tests/fuzz/script.hpp"
#include "tests/support/rig.hpp"

namespace tidepool::fuzz {

struct Game {
  struct Move {
    float x = 0, y = 0;
    Angle aim{};
    bool fire = false, jump = false;
  };
  struct Note {
    std::string text{};
  };

  static const Game& get();

  /// One tick's random changes of every kind.
  void stir(World& world, Random& random) const;
  /// One frame's input, and now and then an event.
  void play(Client& client, Random& random) const;

  GameConfig config;
  Schema schema{};
  Members<Note> note{{&Note::text, "text"}};
  Input<Move> move = schema.input<Move>(
      "move", {{&Move::x, "x"}, {&Move::y, "y"}, {&Move::aim, "aim"}, {&Move::fire, "fire"}, {&Move::jump, "jump"}});
  ServerEvent<Note> told = schema.server_event<Note>("told", note), blip = schema.server_event<Note>("blip", note);
  ClientEvent<Note> asked = schema.client_event<Note>("asked", note), waved = schema.client_event<Note>("waved", note);
  WorldList<Note> world_notes = schema.world_list<Note>("notes", note);
  List<Note> notes = schema.list<Note>(PoolId("Crate"), "notes", note);
};

struct Recording {
  std::vector<ScriptEntry> to_client;
  std::vector<ScriptEntry> to_server;
};

/// The second client of a server. The seed chooses the loss, and whether there is a new level, a rebuilt pool or a
/// resume. Control messages are `unpacked` for odd seeds.
Recording record_session(std::uint32_t seed, int ticks);

}  // namespace tidepool::fuzz
