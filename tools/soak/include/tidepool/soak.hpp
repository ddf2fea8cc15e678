// Runs a game with its own rules and real clients over a bad link, and checks every client's mirror against the server.
// Link `tidepool::testing`. docs/soak.md has the checks and the faults.
#pragma once

#include "tidepool/client.hpp"
#include "tidepool/launcher.hpp"
#include "tidepool/soak_report.hpp"

namespace tidepool {

struct SoakOptions {
  static constexpr std::uint32_t kMaxSeeds = 1'000'000;
  static constexpr std::uint32_t kMaxClients = 1000;
  static constexpr double kMaxDuration = 1e6;

  /// On the in-memory link in virtual time, where the same seed gives the same run. Otherwise over UDP on loopback.
  bool simulated = true;
  std::uint64_t seed = 1;
  std::uint32_t seeds = 1;  ///< How many to run, counting up from `seed`.
  /// How many are connected at a time. Unset is 4 when simulated, and else 16.
  std::optional<std::uint32_t> clients{};
  /// Seconds of faults for each seed, before the link is healed. Unset is 10 when simulated, and else 60.
  std::optional<double> duration{};
  /// The soak adds pools, lists and events of its own to the game, changes them at random, moves players'
  /// viewpoints and ends matches. In a game with no C++ rules it changes the game's pools too.
  bool workload = true;
  /// A real-time run of five minutes or more fails if its memory grows by more than this fraction in its second half.
  double max_memory_growth = 0.1;
  /// A run in real time fails if over 1% of the server's ticks take longer than this. Unset, they are only measured.
  std::optional<double> max_tick_ms{};

  /// Plays for one client, in place of random inputs and events. It is called after each poll while the client is
  /// joined, until the game is held still. Each client has its own copy, so a mutable lambda can keep state.
  std::function<void(Client& client, Random& random)> script{};
  /// Sets a client's options before it connects, such as a payload that the game's admission rule accepts.
  std::function<void(std::uint32_t number, ClientOptions& options)> prepare_client{};
  /// Called in place of the rules' `on_tick` while the game is held still, to stop whatever the soak cannot.
  std::function<void(World& world)> hold_still{};

  /// Receives a printable line every few seconds, each warning about the game, and each violation.
  std::function<void(std::string_view text)> progress{};
  /// What `Violation::repeat` starts with: the program and its game file.
  std::string command = "tidepool-soak";
  /// How many of the clients have a mirror, which is checked. The others only load the server, with random inputs.
  /// Unset is all when simulated, and else 16.
  std::optional<std::uint32_t> mirrors{};
};

/// Each seed gets new rules from `rules`; unset, the game has none. A violation is no error, but part of the report.
/// Fails with `invalid_argument` for an option out of range, with `network`, or as `rules` or `Server::create` does.
Result<SoakReport> soak(const GameConfig& game, const RulesFactory& rules, const SoakOptions& options = {});

template <std::derived_from<Rules> R>
Result<SoakReport> soak(const GameConfig& game = {}, const SoakOptions& options = {}) {
  return soak(game, rules_of<R>, options);
}

/// A program with the flags of `tidepool-soak`, which win over `options`; it is simulated only with `--sim`. `launcher`
/// gives the game and its rules, as for `run_server`. Gives the exit code: 0 (fine), 1 (failed) or 2 (bad usage or a
/// bad file).
int run_soak(int argc, const char* const* argv, const SoakOptions& options, const LauncherOptions& launcher);

/// The same, with `R` as the default rules: `int main(int argc, char** argv) { return tp::run_soak<R>(argc, argv); }`
template <std::derived_from<Rules> R>
int run_soak(int argc, const char* const* argv, const SoakOptions& options = {}, LauncherOptions launcher = {}) {
  launcher.default_rules = rules_of<R>;
  return run_soak(argc, argv, options, launcher);
}

}  // namespace tidepool
