// Where tidepool-ctl writes.
#pragma once

#include "tidepool/result.hpp"

namespace tidepool::ctl {

/// One printable line on standard error, with any key or token hidden.
void say(const std::string& line);
/// To standard output.
Result<void> print(const std::string& text);
/// One line, to a new file that only its owner can read, or to standard output for `-`. It replaces no file.
Result<void> write_secret(const std::string& path, const std::string& secret);

}  // namespace tidepool::ctl
