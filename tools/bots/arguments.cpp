#include "tools/bots/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <charconv>
#include <limits>

#include "tidepool/version.hpp"
#include "tools/shared/token_source.hpp"

namespace tidepool::apps {
namespace {

/// Leaves `value` alone if the flag was not given. Stricter than CLI11's own numbers, which take 010 as 8, and NaN as
/// within any range.
template <class T>
void take_number(const CLI::App& app, const std::string& flag, T& value, T low, T high, const char* expected) {
  if (app.count(flag) == 0) return;
  const std::string& text = app.get_option(flag)->results().front();
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, value);
  if (parsed.ec == std::errc{} && parsed.ptr == end && value >= low && value <= high) return;
  throw CLI::ValidationError(flag + " is \"" + text + "\", expected " + expected);
}

}  // namespace

Result<Arguments> read_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  double seconds = 0, seek = -1;
  std::string payload;
  TokenSource token;
  CLI::App app("A headless Tidepool client: one passive mirror, or bots that play any game.", "tidepool-client");
  app.set_version_flag("--version", "tidepool-client " + std::string(version()));
  app.add_option("--connect", arguments.client.address, "Default 127.0.0.1:7777")->type_name("HOST:PORT");
  app.add_option("--bots")->description("Run N clients that play")->type_name("N");
  app.add_option("--mirrors")
      ->description("How many bots keep a mirror; default 8, or all with --json")
      ->type_name("N");
  app.add_option("--duration")->description("Leave after this many seconds")->type_name("S");
  app.add_flag("--json", arguments.json, "Print a line of JSON for each activate and remove");
  app.add_option("--name", arguments.client.name, "The player's name; each bot adds its number")->type_name("TEXT");
  app.add_option("--build", arguments.client.build, "The game build id to bring")->type_name("ID");
  app.add_option("--match", arguments.client.match, "The match to join, on a server with --matches and no key")
      ->type_name("NAME");
  app.add_option("--payload", payload, "For the game's admission rule")->type_name("TEXT");
  app.add_option_function<std::string>(
         "--token", [&](const std::string& text) { token.text = text; }, TokenSource::kTextHelp)
      ->type_name("TEXT");
  app.add_option_function<std::string>(
         "--token-file", [&](const std::string& path) { token.file = path; }, TokenSource::kFileHelp)
      ->type_name("FILE")
      ->excludes("--token");
  app.add_option("--server-key", arguments.client.server_key, TokenSource::kKeyHelp)->type_name("HEX");
  app.add_option("--seed")->description("Seeds the bots' inputs; default 1")->type_name("N");
  app.add_option("--record", arguments.record, "Record what this client is sent, to a new file")->type_name("FILE");
  CLI::Option* replay = app.add_option("--replay", arguments.replay, "Play a recording instead")->type_name("FILE");
  for (const char* flag : {"--connect", "--bots", "--record"}) replay->excludes(flag);
  app.add_option("--seek")->description("Start the replay this far in")->type_name("S")->needs(replay);
  app.add_option("--speed")->description("1 is real time; by default no waiting")->type_name("X")->needs(replay);
  app.footer("Exit codes: 0 fine, 1 not connected, refused or cut off, 2 bad usage or a bad file.");

  try {
    app.parse(argc, argv);
    take_number(app, "--bots", arguments.bots, 1U, limits::kMaxPlayers, "a whole number from 1 to 4000");
    if (arguments.json) arguments.mirrors = limits::kMaxPlayers;
    take_number(app, "--mirrors", arguments.mirrors, 1U, limits::kMaxPlayers, "a whole number from 1 to 4000");
    take_number(app, "--duration", seconds, 0.001, limits::kMaxSeconds, "seconds from 0.001 to 10000000");
    take_number(app, "--seek", seek, 0.0, limits::kMaxSeconds, "seconds from 0 to 10000000");
    take_number(app, "--speed", arguments.speed, Replay::kMinSpeed, Replay::kMaxSpeed, "a number from 0.01 to 1000");
    if (arguments.record && arguments.bots > 1)
      throw CLI::ValidationError("--record is of one client, not of many bots");
    take_number<std::uint64_t>(app, "--seed", arguments.seed, 0, std::numeric_limits<std::int64_t>::max(),
                               "a whole number from 0 to 2^63 - 1");
  } catch (const CLI::Success& asked) {
    const bool wants_version = dynamic_cast<const CLI::CallForVersion*>(&asked) != nullptr;
    arguments.answer = wants_version ? app.version() + "\n" : app.help();
    return arguments;
  } catch (const CLI::ParseError& error) {
    return Error{ErrorCode::invalid_argument, std::string(error.what()) + " (see --help)"};
  }
  auto found = token.find();
  if (!found) return found.error();
  arguments.client.token = std::move(*found);
  if (seconds > 0) arguments.duration = std::chrono::ceil<Time>(std::chrono::duration<double>(seconds));
  if (seek >= 0) arguments.seek = std::chrono::round<Time>(std::chrono::duration<double>(seek));
  if (arguments.client.name.empty()) arguments.client.name = arguments.bots > 0 ? "bot" : "mirror";
  arguments.client.payload.assign(payload.begin(), payload.end());
  return arguments;
}

}  // namespace tidepool::apps
