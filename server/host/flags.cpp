#include "server/host/flags.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <array>
#include <charconv>
#include <cstdlib>
#include <limits>

#include "common/base/text.hpp"
#include "tidepool/manifest.hpp"
#include "tidepool/token.hpp"
#include "tidepool/version.hpp"

namespace tidepool::detail {
namespace {

template <class T>
std::optional<T> number_in(const std::string& text, T low, T high) {
  T value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc{} && stop == end && value >= low && value <= high ? std::optional(value) : std::nullopt;
}

std::optional<Time> seconds_in(const std::string& text, double least) {
  const auto seconds = number_in(text, least, limits::kMaxSeconds);
  if (!seconds) return {};
  return std::chrono::ceil<Time>(std::chrono::duration<double>(*seconds));
}

bool take_game(const FlagValue& given, Flags& flags) {
  flags.game = given.text;
  return !given.text.empty();
}

bool take_check(const FlagValue& given, Flags& flags) {
  flags.check = true;
  return given.text.empty() ? flags.game.has_value() : take_game(given, flags);
}

template <auto Flags::*Member>
bool take_text(const FlagValue& given, Flags& flags) {
  flags.*Member = given;
  return !given.text.empty();
}

template <bool Flags::*Member>
bool take_switch(const FlagValue& given, Flags& flags) {
  flags.*Member = given.text == "1" || given.text == "true";
  return flags.*Member || given.text == "0" || given.text == "false";
}

bool take_name(const FlagValue& given, Flags& flags) {
  return take_text<&Flags::name>(given, flags) && given.text.size() <= TokenClaims::kMaxServerBytes &&
         is_utf8(given.text);
}

bool take_seed(const FlagValue& given, Flags& flags) {
  flags.seed = number_in<std::uint64_t>(given.text, 0, std::numeric_limits<std::int64_t>::max());
  return flags.seed.has_value();
}

bool take_duration(const FlagValue& given, Flags& flags) {
  flags.duration = seconds_in(given.text, 0.001);
  return flags.duration.has_value();
}

bool take_tick_rate(const FlagValue& given, Flags& flags) {
  flags.tick_rate = number_in(given.text, limits::kMinTickRate, limits::kMaxTickRate);
  return flags.tick_rate.has_value();
}

template <auto Flags::*Member, std::uint32_t kMost>
bool take_count(const FlagValue& given, Flags& flags) {
  flags.*Member = number_in<std::uint32_t>(given.text, 1, kMost);
  return (flags.*Member).has_value();
}

bool take_agones_port(const FlagValue& given, Flags& flags) {
  flags.agones.port = number_in<std::uint16_t>(given.text, 1, 65535);
  return flags.agones.port.has_value();
}

template <Time AgonesOptions::*Timeout>
bool take_agones_timeout(const FlagValue& given, Flags& flags) {
  const auto timeout = seconds_in(given.text, 0);
  if (timeout) flags.agones.*Timeout = *timeout;
  return timeout.has_value();
}

template <Time Flags::*Member>
bool take_interval(const FlagValue& given, Flags& flags) {
  const auto interval = seconds_in(given.text, 0);
  if (interval) flags.*Member = *interval;
  return interval.has_value();
}

bool take_log_level(const FlagValue& given, Flags& flags) {
  for (const LogLevel level : {LogLevel::debug, LogLevel::info, LogLevel::warning, LogLevel::error}) {
    if (given.text != name_of(level, {"debug", "info", "warning", "error"})) continue;
    flags.log_level = level;
    return true;
  }
  return false;
}

bool take_log_format(const FlagValue& given, Flags& flags) {
  flags.log_format = given.text == "json" ? LogFormat::json : LogFormat::text;
  return given.text == "json" || given.text == "text";
}

struct Flag {
  const char* name;
  const char* variable;
  const char* placeholder;  ///< Null for a switch.
  const char* help;
  const char* expected;
  bool (*take)(const FlagValue&, Flags&);  ///< False if the value is not what is expected.
};

// The values are read here and not by CLI11, whose errors name the flag even when the value came from a variable.
constexpr std::array kFlags{
    Flag{"GAME", "TIDEPOOL_GAME", "FILE", "A game.toml or one pool table; by default the built-in game",
         "the path of a game file or a pool table", take_game},
    Flag{"--listen", "TIDEPOOL_LISTEN", "HOST:PORT", "Default 127.0.0.1:7777; port 0 takes any free one", "HOST:PORT",
         take_text<&Flags::listen>},
    Flag{"--web", "TIDEPOOL_WEB", "HOST:PORT", "Also admit browsers over WebSocket, and serve the play page there",
         "HOST:PORT", take_text<&Flags::web>},
    Flag{"--web-root", "TIDEPOOL_WEB_ROOT", "FOLDER", "Serve these files in place of the play page",
         "the path of a folder", take_text<&Flags::web_root>},
    Flag{"--web-origin", "TIDEPOOL_WEB_ORIGIN", "URL,...", "Admit pages from these sites too, or * for all",
         "origins such as https://play.example.com", take_text<&Flags::web_origin>},
    Flag{"--web-proxy", "TIDEPOOL_WEB_PROXY", "IP,...", "Believe the X-Forwarded-For of these reverse proxies",
         "IP addresses", take_text<&Flags::web_proxy>},
    Flag{"--key-file", "TIDEPOOL_KEY_FILE", "FILE", "Admit only holders of a token made with this key",
         "the path of a file from tidepool-ctl keygen", take_text<&Flags::key_file>},
    Flag{"--name", "TIDEPOOL_NAME", "NAME", "For servers that share a key: a single-use token must have this --server",
         "1 to 253 bytes of UTF-8", take_name},
    Flag{"--allow-anonymous", "TIDEPOOL_ALLOW_ANONYMOUS", nullptr,
         "With a key, admit anyone; clients may pin the key with --server-key", "1, true, 0 or false",
         take_switch<&Flags::allow_anonymous>},
    Flag{"--open", "TIDEPOOL_OPEN", nullptr, "With no key, listen beyond loopback all the same, and admit anyone",
         "1, true, 0 or false", take_switch<&Flags::open>},
    Flag{"--admin", "TIDEPOOL_ADMIN", "HOST:PORT", "Health, metrics, API and dashboard; default 127.0.0.1:7780, or off",
         "HOST:PORT or off", take_text<&Flags::admin>},
    Flag{"--admin-token-file", "TIDEPOOL_ADMIN_TOKEN_FILE", "FILE",
         "The bearer token for admin calls; by default one is made for the run",
         "the path of a file from tidepool-ctl admin-token", take_text<&Flags::admin_token_file>},
    Flag{"--show-admin-token", "TIDEPOOL_SHOW_ADMIN_TOKEN", nullptr,
         "Log the dashboard's link with the token made for the run, even if the log is no terminal",
         "1, true, 0 or false", take_switch<&Flags::show_admin_token>},
    Flag{"--record", "TIDEPOOL_RECORD", "FILE", "Record the whole world to a new file, or to one in this folder",
         "the path of a new file, or of a folder", take_text<&Flags::record>},
    Flag{"--pool-sizes", "TIDEPOOL_POOL_SIZES", "FILE", "A pool table whose sizes overrule the game's",
         "the path of a pool table", take_text<&Flags::pool_sizes>},
    Flag{"--seed", "TIDEPOOL_SEED", "N", "Instead of the game's seed; with neither, one is drawn and logged",
         "a whole number from 0 to 2^63 - 1", take_seed},
    Flag{"--duration", "TIDEPOOL_DURATION", "S", "Stop after this many seconds", "seconds from 0.001 to 10000000",
         take_duration},
    Flag{"--check", "TIDEPOOL_CHECK", "FILE",
         "Load this game file or pool table, or else GAME, print it as JSON, and exit",
         "the path of a game file or a pool table", take_check},
    Flag{"--tick-rate", "TIDEPOOL_TICK_RATE", "HZ", "Instead of the game's tick rate", "a whole number from 10 to 128",
         take_tick_rate},
    Flag{"--threads", "TIDEPOOL_THREADS", "N",
         "1 does all on the game's thread, 2 adds one for the network, and more build packets; default 1, or 2 for "
         "over 128 players",
         "a whole number from 1 to 64", take_count<&Flags::threads, 64>},
    Flag{"--matches", "TIDEPOOL_MATCHES", "N",
         "Host up to N matches at once, each started by its first player or by an admin call",
         "a whole number from 1 to 1000", take_count<&Flags::matches, 1000>},
    Flag{"--match-idle-timeout", "TIDEPOOL_MATCH_IDLE_TIMEOUT", "S",
         "With --matches, end one that has had no player for this long; default 120, and 0 is never",
         "seconds from 0 to 10000000", take_interval<&Flags::match_idle_timeout>},
    Flag{"--agones-port", "AGONES_SDK_HTTP_PORT", "PORT", "Report to the Agones sidecar on this port of loopback",
         "a port from 1 to 65535", take_agones_port},
    Flag{"--agones-join-timeout", "TIDEPOOL_AGONES_JOIN_TIMEOUT", "S",
         "Stop if nobody joins this long after an allocation; default 120, and 0 is never",
         "seconds from 0 to 10000000", take_agones_timeout<&AgonesOptions::join_timeout>},
    Flag{"--agones-empty-timeout", "TIDEPOOL_AGONES_EMPTY_TIMEOUT", "S",
         "Under Agones, stop this long after the last player left; default 15, and 0 is never",
         "seconds from 0 to 10000000", take_agones_timeout<&AgonesOptions::empty_timeout>},
    Flag{"--status-interval", "TIDEPOOL_STATUS_INTERVAL", "S",
         "Seconds between status lines; default 5, and 0 is never", "seconds from 0 to 10000000",
         take_interval<&Flags::status_interval>},
    Flag{"--log-level", "TIDEPOOL_LOG_LEVEL", "LEVEL", "debug, info (the default), warning or error",
         "debug, info, warning or error", take_log_level},
    Flag{"--log-format", "TIDEPOOL_LOG_FORMAT", "FORMAT", "text (the default) or json", "text or json",
         take_log_format},
};

std::optional<FlagValue> find_value(const CLI::App& app, const Flag& flag) {
  const CLI::Option* option = app.get_option(flag.name);
  if (option->count() > 0) return FlagValue{flag.name, option->results().front()};
  const char* text = std::getenv(flag.variable);
  if (text == nullptr || *text == '\0') return {};
  return FlagValue{flag.variable, text};
}

}  // namespace

Result<Flags> read_flags(int argc, const char* const* argv, const std::string& program) {
  CLI::App app("A Tidepool dedicated server. It logs to standard error, reloads on SIGHUP, and stops on SIGTERM.",
               program);
  app.set_version_flag("--version", program + " " + std::string(version()));
  for (const Flag& flag : kFlags) {
    CLI::Option* option =
        flag.placeholder != nullptr ? app.add_option(flag.name)->type_name(flag.placeholder) : app.add_flag(flag.name);
    option->description(std::string(flag.help) + " [" + flag.variable + "]");
  }
  CLI::Option* check = app.get_option("--check")->expected(0, 1);
  app.footer("A flag wins over the variable in brackets.\nExit codes: 0 fine, 1 failed, 2 bad usage or a bad file.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return Flags{.answer = app.help()};
  } catch (const CLI::CallForVersion& asked) {
    return Flags{.answer = std::string(asked.what()) + "\n"};
  } catch (const CLI::ParseError& error) {
    return Error{ErrorCode::invalid_argument, std::string(error.what()) + " (see --help)"};
  }
  if (app.count("GAME") > 0 && check->count() > 0 && !check->results().front().empty())
    return Error{ErrorCode::invalid_argument, "GAME and --check each name a file, expected one (see --help)"};

  Flags flags;
  for (const Flag& flag : kFlags) {
    const std::optional<FlagValue> given = find_value(app, flag);
    if (!given || flag.take(*given, flags)) continue;
    return Error{ErrorCode::invalid_argument,
                 given->source + " is " + quote(given->text) + ", expected " + flag.expected};
  }
  if (flags.matches && flags.threads)
    return Error{ErrorCode::invalid_argument,
                 "--threads is for one match; with --matches each has a thread of its own"};
  return flags;
}

}  // namespace tidepool::detail
