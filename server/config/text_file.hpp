// From a file's bytes to text, whichever program saved it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "server/config/refusal.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// The `FileReader` for the disk. It stops a little past the largest size that any file may have.
Result<std::string> read_from_disk(const std::string& path);

/// A file's text, with no byte order mark and `\n` for every line end. Refuses one that is missing, too large, empty or
/// binary; a missing one at `named_at`, if another file asked for it. UTF-16 and UTF-32 become UTF-8. Other bytes are
/// left alone, because a table may have a legacy code page in columns that nobody reads.
std::string read_text(const std::string& path, const FileReader& read, std::size_t max_bytes,
                      const FilePlace& named_at = {});

/// Refuses text that is not UTF-8, at the first byte that is not.
void require_utf8(std::string_view file, std::string_view text);

}  // namespace tidepool::detail
