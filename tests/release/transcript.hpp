// Every message of one session, as a file keeps it, and what each side makes of the other's half.
#pragma once

#include <filesystem>

#include "tests/playtest/journal.hpp"
#include "tidepool/memory_link.hpp"
#include "tidepool/token.hpp"

namespace tidepool::testing {

struct Sent {
  int step = 0;  ///< In which the server ticks and then the client polls.
  Direction direction = Direction::to_client;
  Channel channel = Channel::control;
  Bytes bytes{};
  bool operator==(const Sent&) const = default;
};
using Transcript = std::vector<Sent>;

Text read_lines(const std::filesystem::path& file);
void write_lines(const std::filesystem::path& file, const Text& lines);
/// A line for each message: its step, `>` from the server or `<` to it, `control` or `state`, and its bytes in hex.
Text lines_of(const Transcript& transcript);
Transcript transcript_of(const Text& lines);

/// What a client hears from the server's half, with all that it holds now and then.
Text hear_as_client(const Transcript& transcript);
/// The same from a recording.
Text hear_replay(const std::filesystem::path& recording);
/// The join, inputs, events and leave that a server of that game finds in the client's half.
Text hear_as_server(const Transcript& transcript, const std::filesystem::path& game);

/// The first messages of a session, sealed, after a key exchange in which both sides use `key`.
Transcript seal_opening(const Transcript& plain, const ServerKey& key);
/// What the client of that exchange opens of the server's messages, with its own where they seal to the same bytes.
Transcript open_as_client(const Transcript& sealed, const Transcript& plain, const ServerKey& key);

}  // namespace tidepool::testing
