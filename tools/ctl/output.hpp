// Where tidepool-ctl writes.
#pragma once

#include "common/base/print.hpp"
#include "tidepool/result.hpp"

namespace tidepool::ctl {

/// One printable line on standard error, with any key or token hidden.
void say(const std::string& line);
/// To standard output.
using detail::print;
/// One line, to a new file that only its owner can read, or to standard output for `-`. It replaces no file.
Result<void> write_secret(const std::string& path, const std::string& secret);

}  // namespace tidepool::ctl
