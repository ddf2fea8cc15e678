// The server's command line, and the environment variables that can replace its flags.
#pragma once

#include <optional>
#include <string>

#include "server/host/agones_options.hpp"
#include "server/host/log.hpp"
#include "tidepool/result.hpp"
#include "tidepool/time.hpp"

namespace tidepool::detail {

/// A value as it was written, and the flag or variable that it came from.
struct FlagValue {
  std::string source;
  std::string text;

  /// Names the flag in an error that is found in the value later.
  [[nodiscard]] Error blame(const Error& error) const { return {error.code, source + ": " + error.message}; }
};

struct Flags {
  std::string answer{};  ///< The text for `--help` or `--version`. If it is set, print it and exit.
  std::optional<std::string> game{};
  bool check = false;  ///< Report on `game` instead of running it.
  FlagValue listen{"--listen", "127.0.0.1:7777"};
  std::optional<FlagValue> web{}, web_root{}, web_origin{}, web_proxy{};
  std::optional<FlagValue> key_file{};
  std::optional<FlagValue> name{};  ///< What its single-use tokens must name.
  bool open = false;                ///< With no key, it may still listen beyond loopback.
  bool allow_anonymous = false;     ///< With a key, it still admits a client that has no token.
  /// Unset tries the default address, and goes on without if that is taken. "off" is none.
  std::optional<FlagValue> admin{};
  std::optional<FlagValue> admin_token_file{};
  bool show_admin_token = false;  ///< Logs the run's token even if the log is not a terminal.
  std::optional<FlagValue> record{};
  std::optional<FlagValue> pool_sizes{};
  std::optional<std::uint64_t> seed{};
  std::optional<int> tick_rate{};
  std::optional<std::uint32_t> threads{};
  std::optional<std::uint32_t> matches{};  ///< The most at once. Unset runs one game, for as long as the process.
  Time match_idle_timeout = std::chrono::seconds(120);  ///< Zero is never.
  AgonesOptions agones{};
  std::optional<Time> duration{};
  Time status_interval = std::chrono::seconds(5);  ///< Zero is never.
  LogLevel log_level = LogLevel::info;
  LogFormat log_format = LogFormat::text;
};

/// A flag wins over its `TIDEPOOL_*` variable, and an empty variable counts as unset. Fails with `invalid_argument`.
Result<Flags> read_flags(int argc, const char* const* argv, const std::string& program);

}  // namespace tidepool::detail
