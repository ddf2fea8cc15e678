// A real client, with prediction and a scene, whose server is a script.
#pragma once

#include "tests/fuzz/script.hpp"
#include "tidepool/client.hpp"

namespace tidepool::fuzz {

/// The first entry's `second` chooses delivery on render time. False if the client left, or never joined.
bool play_to_client(std::span<const ScriptEntry> entries);

/// Everything that a game might read, so that bad state which was let in is found out. Gives how many actors it read.
std::size_t read_everything(const Client& client);

}  // namespace tidepool::fuzz
