// What a client makes of a recording, as lines that a file keeps.
#pragma once

#include <filesystem>

#include "tests/playtest/journal.hpp"

namespace tidepool::testing {

Text read_lines(const std::filesystem::path& file);
void write_lines(const std::filesystem::path& file, const Text& lines);

/// Every event, with all that the client holds now and then.
Text hear_replay(const std::filesystem::path& recording);

}  // namespace tidepool::testing
