// The server's command line, and the variables that stand in for it.
#pragma once

#include <optional>
#include <string>

#include "server/launcher/log.hpp"
#include "tidepool/result.hpp"
#include "tidepool/time.hpp"

namespace tidepool::detail {

struct Flags {
  std::string answer{};  ///< To `--help` or `--version`. If there is one, print it and do nothing else.
  std::optional<std::string> game{};
  bool check = false;  ///< Report on `game` instead of running it.
  std::string listen = "127.0.0.1:7777";
  std::string listen_source = "--listen";  ///< The flag or the variable, for an error that is found only on binding.
  std::optional<std::string> key_file{};
  std::string key_file_source{};
  bool open = false;  ///< With no key, it may still listen beyond loopback.
  std::optional<std::uint64_t> seed{};
  std::optional<int> tick_rate{};
  std::optional<Time> duration{};
  Time status_interval = std::chrono::seconds(5);  ///< Zero is never.
  LogLevel log_level = LogLevel::info;
};

/// A flag wins over its `TIDEPOOL_*` variable, and an empty variable counts as unset. Fails with `invalid_argument`.
Result<Flags> read_flags(int argc, const char* const* argv, const std::string& program);

}  // namespace tidepool::detail
