// Where a server or a client writes a recording. docs/recordings.md says what is in one.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "tidepool/result.hpp"
#include "tidepool/time.hpp"
#include "tidepool/token.hpp"

namespace tidepool {

/// Takes the next bytes of one recording, about four times a second, inside a tick or a poll. An error ends the
/// recording and nothing else, and then it is not called again.
using RecordingSink = std::function<Result<void>(std::span<const std::uint8_t> bytes)>;

/// Creates the file now. Fails with `bad_file` if it cannot, or if it exists: nothing is ever overwritten.
Result<RecordingSink> record_to_file(const std::string& path);

struct RecordingInfo {
  std::string version{};     ///< Of the Tidepool that wrote it.
  bool whole_world = false;  ///< It is a server's, with every actor and field. Otherwise it is one client's view.
  WallTime started{};
  Time length{};
  bool cut_short = false;  ///< Its writer was killed, ran out of room, or is still at work.
};

}  // namespace tidepool
