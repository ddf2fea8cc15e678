#include "tools/soak/program/flags.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <charconv>

#include "tidepool/version.hpp"

namespace tidepool::testing {
namespace {

/// Stricter than CLI11's own numbers, which take 010 as 8.
template <class T, class Target>
void add_number(CLI::App& app, const char* flag, Target& target, const char* unit, const char* help) {
  const auto take = [flag, &target](const std::string& text) {
    T value{};
    const char* end = text.data() + text.size();
    if (const auto parsed = std::from_chars(text.data(), end, value); parsed.ec != std::errc{} || parsed.ptr != end) {
      throw CLI::ValidationError(std::string(flag) + " is \"" + text + "\", expected " +
                                 (std::integral<T> ? "a whole number in its range" : "a number"));
    }
    target = value;
  };
  app.add_option_function<std::string>(flag, take, help)->type_name(unit);
}

void add_path(CLI::App& app, const std::string& flag, std::optional<std::string>& target, const char* help) {
  app.add_option_function<std::string>(
         flag, [&target](const std::string& text) { target = text; }, help)
      ->type_name("FILE");
}

}  // namespace

Result<SoakFlags> read_soak_flags(int argc, const char* const* argv, const std::string& program,
                                  const SoakOptions& options) {
  SoakFlags flags{options};
  SoakOptions& chosen = flags.options;
  CLI::App app("Plays a game over a bad link, and holds every client's mirror to the promises.", program);
  app.set_version_flag("--version", program + " " + std::string(version()));
  add_path(app, "game", flags.game, "A game.toml or a pool table; without one, the program's own game");
  app.add_flag("--sim")->description(
      "In memory and virtual time, where a seed repeats exactly; otherwise over UDP on loopback");
  add_number<std::uint64_t>(app, "--seed", chosen.seed, "N",
                            "The first seed; default 1. Even ones are strict, odd ones harsh");
  add_number<std::uint32_t>(app, "--seeds", chosen.seeds, "N", "How many to run, up to 1000000; default 1");
  add_number<std::uint32_t>(app, "--clients", chosen.clients, "N",
                            "At a time, up to 1000; default 4 with --sim, else 16");
  add_number<std::uint32_t>(app, "--mirrors", chosen.mirrors, "N",
                            "How many of them have a mirror to check; default all with --sim, else 16");
  add_number<double>(app, "--duration", chosen.duration, "S",
                     "Seconds of faults for each seed; default 10 with --sim, else 60");
  app.add_flag("--no-workload")->description("Add nothing to the game: only its own rules and the bots change it");
  add_number<double>(app, "--max-memory-growth", chosen.max_memory_growth, "SHARE",
                     "In the second half of a real run of 300 s or more; default 0.1");
  add_number<double>(app, "--max-tick-ms", chosen.max_tick_ms, "MS",
                     "Fail a real run if over 1% of its ticks take longer");
  add_path(app, "--json", flags.json, "Write the full report");
  add_path(app, "--junit", flags.junit, "Write a test case for each seed");
  app.add_flag("--quiet", flags.quiet, "Show violations, but no progress");
  app.footer(
      "The last line of output is JSON. Exit codes: 0 fine, 1 a violation or failure, 2 bad usage or a bad file.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& asked) {
    flags.answer = dynamic_cast<const CLI::CallForVersion*>(&asked) != nullptr ? app.version() + "\n" : app.help();
  } catch (const CLI::ParseError& error) {
    return Error{ErrorCode::invalid_argument, std::string(error.what()) + " (see --help)"};
  }
  chosen.simulated = app.count("--sim") > 0;
  if (app.count("--no-workload") > 0) chosen.workload = false;
  return flags;
}

}  // namespace tidepool::testing
