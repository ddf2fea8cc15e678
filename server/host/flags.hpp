// The server's command line, and the variables that stand in for it.
#pragma once

#include <optional>
#include <string>

#include "server/host/agones_options.hpp"
#include "server/host/log.hpp"
#include "tidepool/result.hpp"
#include "tidepool/time.hpp"

namespace tidepool::detail {

/// A value as it was written, and the flag or variable that it came from.
struct Sourced {
  std::string source;
  std::string text;

  /// For what is found wrong with it later.
  [[nodiscard]] Error blame(const Error& error) const { return {error.code, source + ": " + error.message}; }
};

struct Flags {
  std::string answer{};  ///< To `--help` or `--version`. If there is one, print it and do nothing else.
  std::optional<std::string> game{};
  bool check = false;  ///< Report on `game` instead of running it.
  Sourced listen{"--listen", "127.0.0.1:7777"};
  std::optional<Sourced> key_file{};
  std::optional<Sourced> name{};  ///< What its single-use tokens must name.
  bool open = false;              ///< With no key, it may still listen beyond loopback.
  bool allow_anonymous = false;   ///< With a key, it still admits a client that has no token.
  /// Unset tries the default address, and goes on without if that is taken. "off" is none.
  std::optional<Sourced> admin{};
  std::optional<Sourced> admin_token_file{};
  bool show_admin_token = false;  ///< The one made for the run, even if the log is no terminal.
  std::optional<Sourced> record{};
  std::optional<Sourced> pool_sizes{};
  std::optional<std::uint64_t> seed{};
  std::optional<int> tick_rate{};
  AgonesOptions agones{};
  std::optional<Time> duration{};
  Time status_interval = std::chrono::seconds(5);  ///< Zero is never.
  LogLevel log_level = LogLevel::info;
  LogFormat log_format = LogFormat::text;
};

/// A flag wins over its `TIDEPOOL_*` variable, and an empty variable counts as unset. Fails with `invalid_argument`.
Result<Flags> read_flags(int argc, const char* const* argv, const std::string& program);

}  // namespace tidepool::detail
