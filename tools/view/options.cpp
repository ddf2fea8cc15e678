#include "tools/view/options.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <charconv>
#include <filesystem>

#include "tidepool/version.hpp"
#include "tools/shared/token_source.hpp"
#include "tools/view/value_text.hpp"

namespace tidepool::view {
namespace {

[[noreturn]] void refuse_flag(const std::string& flag, const std::string& text, const std::string& expected) {
  throw CLI::ValidationError(flag + " is \"" + printable(text) + "\", expected " + expected);
}

/// False unless all of the text is a number in the range.
template <class T>
bool parse_within(std::string_view text, T low, T high, T& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() && number >= low && number <= high;
}

CLI::Option* add_amount(CLI::App& app, const std::string& flag, const std::string& about, double most,
                        const std::function<void(double)>& take) {
  const auto read = [=](const std::string& text) {
    double number = 0;
    if (!parse_within(text, 0.0, most, number)) refuse_flag(flag, text, "a number from 0 to " + decimal(most, 0));
    take(number);
  };
  return app.add_option_function<std::string>(flag, read, about);
}

template <class Target>
CLI::Option* add_seconds(CLI::App& app, const std::string& flag, const std::string& about, Target& target) {
  const auto take = [&](double seconds) { target = std::chrono::ceil<Time>(std::chrono::duration<double>(seconds)); };
  return add_amount(app, flag, about, limits::kMaxSeconds, take)->type_name("S");
}

void add_link_flags(CLI::App& app, Options& options) {
  Settings& settings = options.settings;
  add_amount(app, "--lag-ms", "Delay to add, each way", Settings::kMaxLagMs, [&](double lag) {
    settings.lag_ms = static_cast<float>(lag);
  })->type_name("N");
  add_amount(app, "--jitter-ms", "Up to this much more, for each packet", Settings::kMaxJitterMs, [&](double jitter) {
    settings.jitter_ms = static_cast<float>(jitter);
  })->type_name("N");
  add_amount(app, "--loss", "The fraction of packets to lose each way, from 0 to 1", 1, [&](double fraction) {
    settings.loss_percent = static_cast<float>(fraction * 100);
  })->type_name("P");
  CLI::Option* cut = add_seconds(app, "--cut-at", "Cut the link after this many seconds", options.cut_at);
  add_seconds(app, "--cut-for", "Mend it this much later; default 5", options.cut_for)->needs(cut);
  app.add_flag("--server-pawn", settings.server_pawn, "Draw the server's position of the pawn too");
}

void add_window_flags(CLI::App& app, Options& options) {
  const auto read_size = [&](const std::string& text) {
    const std::size_t by = text.find('x');
    if (by == std::string::npos || !parse_within(text.substr(0, by), 320, 8192, options.width) ||
        !parse_within(text.substr(by + 1), 320, 8192, options.height)) {
      refuse_flag("--size", text, "WIDTHxHEIGHT, each from 320 to 8192");
    }
  };
  const auto read_path = [&](const std::string& text) {
    std::error_code unreadable;
    if (!text.ends_with(".png") ||
        !is_directory(std::filesystem::absolute(text, unreadable).parent_path(), unreadable)) {
      refuse_flag("--screenshot", text, "a name that ends in .png, in a folder that exists");
    }
    options.screenshot = text;
  };
  app.add_option_function<std::string>("--size", read_size, "Of the window; default 1280x720")->type_name("WxH");
  app.add_option_function<std::string>("--screenshot", read_path, "Save the last frame as a PNG")->type_name("FILE");
  add_seconds(app, "--duration", "Close after this many seconds, or when the connection ends", options.duration);
}

void add_recording_flags(CLI::App& app, Options& options) {
  app.add_option("--record", options.record, "Record the first connection to a new file")->type_name("FILE");
  CLI::Option* replay = app.add_option("--replay", options.replay, "Play a recording instead")->type_name("FILE");
  for (const char* flag : {"--connect", "--record"}) replay->excludes(flag);
  add_seconds(app, "--seek", "Start the replay this far in", options.seek)->needs(replay);
  const auto read_speed = [&](const std::string& text) {
    if (!parse_within(text, Replay::kMinSpeed, Replay::kMaxSpeed, options.speed))
      refuse_flag("--speed", text, "a number from 0.01 to 1000");
  };
  app.add_option_function<std::string>("--speed", read_speed, "Of the replay; default 1")
      ->type_name("X")
      ->needs(replay);
  app.add_flag("--paused", options.paused, "Start the replay paused")->needs(replay);
}

}  // namespace

Result<Options> read_options(int argc, const char* const* argv) {
  Options options;
  CLI::App app("A window in which to play and inspect any Tidepool game, from above.", "tidepool-view");
  app.set_version_flag("--version", "tidepool-view " + std::string(version()));
  app.add_option("--connect", options.client.address, "The server; default 127.0.0.1:7777")->type_name("HOST:PORT");
  app.add_option("--name", options.client.name, "The player's; default player")->type_name("TEXT");
  app.add_option("--build", options.client.build, "For a game that sets a build id")->type_name("ID");
  const auto read_payload = [&](const std::string& text) { options.client.payload.assign(text.begin(), text.end()); };
  app.add_option_function<std::string>("--payload", read_payload, "For the game's admission rule")->type_name("TEXT");
  apps::TokenSource token;
  app.add_option_function<std::string>(
         "--token", [&](const std::string& text) { token.text = text; }, apps::TokenSource::kTextHelp)
      ->type_name("TEXT");
  app.add_option_function<std::string>(
         "--token-file", [&](const std::string& path) { token.file = path; }, apps::TokenSource::kFileHelp)
      ->type_name("FILE")
      ->excludes("--token");
  app.add_option("--server-key", options.client.server_key, apps::TokenSource::kKeyHelp)->type_name("HEX");
  add_window_flags(app, options);
  add_link_flags(app, options);
  add_recording_flags(app, options);
  app.footer("Exit codes: 0 fine, 1 no display, not connected, refused or cut off, 2 bad usage or a bad file.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion&) {
    options.answer = app.version() + "\n";
  } catch (const CLI::Success&) {
    options.answer = app.help();
  } catch (const CLI::ParseError& wrong) {
    return Error{ErrorCode::invalid_argument, wrong.what() + std::string(" (see --help)")};
  }
  if (!options.answer.empty()) return options;
  auto found = token.find();
  if (!found) return found.error();
  options.client.token = std::move(*found);
  return options;
}

}  // namespace tidepool::view
