#include "tidepool/soak.hpp"

#include "tools/soak/report/formatting.hpp"
#include "tools/soak/run/seed_run.hpp"

namespace tidepool {
namespace testing {
namespace {

constexpr Time kProgressInterval = std::chrono::seconds(5);
/// Below this fraction of the tick rate, a real run is not the test that was asked for.
constexpr double kLeastPace = 0.9;

/// Checks the options' ranges, and fills in their defaults.
Result<SoakOptions> checked_options(SoakOptions options) {
  options.clients = options.clients.value_or(options.simulated ? 4 : 16);
  options.mirrors = std::min(options.mirrors.value_or(options.simulated ? *options.clients : 16), *options.clients);
  options.duration = options.duration.value_or(options.simulated ? 10 : 60);
  struct Limit {
    const char* name;
    double value, low, high;
  };
  for (const auto& [name, value, low, high] : {
           Limit{"seeds", static_cast<double>(options.seeds), 1, SoakOptions::kMaxSeeds},
           Limit{"clients", static_cast<double>(*options.clients), 1, SoakOptions::kMaxClients},
           Limit{"mirrors", static_cast<double>(*options.mirrors), 1, SoakOptions::kMaxClients},
           Limit{"duration", *options.duration, 0.1, SoakOptions::kMaxDuration},
           Limit{"max_memory_growth", options.max_memory_growth, 0, 1000},
           Limit{"max_tick_ms", options.max_tick_ms.value_or(0), 0, 1e6},
       }) {
    if (value >= low && value <= high) continue;
    return Error{ErrorCode::invalid_argument, std::string(name) + " is " + digits(value) + ", expected a number from " +
                                                  digits(low) + " to " + digits(high)};
  }
  return options;
}

std::string command_for(const SoakOptions& options, std::uint64_t seed) {
  return options.command + (options.simulated ? " --sim" : "") + " --seed " + std::to_string(seed) + " --clients " +
         std::to_string(*options.clients) + " --duration " + digits(*options.duration) +
         (options.mirrors != options.clients || *options.clients > 16 ? " --mirrors " + std::to_string(*options.mirrors)
                                                                      : "") +
         (options.workload ? "" : " --no-workload");
}

/// Returns null for a game that has no rules.
Result<std::unique_ptr<Rules>> new_rules(const RulesFactory& factory, const GameConfig& game) {
  if (!factory) return std::unique_ptr<Rules>();
  auto rules = factory(game);
  if (rules && !*rules)
    return Error{ErrorCode::invalid_argument, "a RulesFactory gave null, expected rules or an error"};
  return rules;
}

/// Builds the game's levels once, so that each seed need not build them again.
Result<GameConfig> prepared_game(GameConfig game, const RulesFactory& factory, const SoakOptions& options) {
  auto rules = new_rules(factory, game);
  if (!rules) return rules.error();
  Rules none;
  auto resolved = resolve(game, *rules ? **rules : none);
  if (!resolved) return resolved.error();
  if (options.progress) {
    for (const std::string& warning : resolved->warnings) options.progress("warning: " + plain(warning));
  }
  game.levels = std::move(resolved->levels);
  return game;
}

class SoakRunner {
 public:
  SoakRunner(GameConfig game, const RulesFactory& rules, const SoakOptions& options)
      : game_(std::move(game)),
        rules_(rules),
        options_(options),
        report_{game_.manifest.game, options.simulated, *options.clients, *options.duration} {}

  Result<SoakReport> run() {
    for (std::uint32_t i = 0; i < options_.seeds; ++i) {
      if (auto ran = run_seed(options_.seed + i); !ran) return ran.error();
    }
    return std::move(report_);
  }

 private:
  void show_progress(std::uint64_t seed, const std::function<std::string()>& status) {
    if (!options_.progress || steady_now() < next_progress_) return;
    next_progress_ = steady_now() + kProgressInterval;
    options_.progress("seed " + std::to_string(seed) + " (" + std::to_string(report_.seeds.size() + 1) + " of " +
                      std::to_string(options_.seeds) + ", " + std::to_string(report_.failures()) +
                      " failed): " + status());
  }

  Result<void> run_seed(std::uint64_t seed) {
    const Time began = steady_now();
    auto rules = new_rules(rules_, game_);
    if (!rules) return rules.error();
    Findings findings{.counts = report_.counts};
    SeedRun seed_run(game_, std::move(*rules), options_, seed, findings,
                     [&](const auto& status) { show_progress(seed, status); });
    if (auto ran = seed_run.run(); !ran) return ran;
    if (auto& violation = findings.violation) {
      violation->seed = seed;
      violation->repeat = command_for(options_, seed);
      if (options_.progress) options_.progress(to_string(*violation));
    }
    const std::optional<SoakMeasures> measures = seed_run.measures();
    if (const int rate = game_.manifest.tick_rate;
        options_.progress && measures && measures->ticks_per_second < kLeastPace * rate) {
      options_.progress("warning: this machine could not keep up, and ran " +
                        std::to_string(std::lround(measures->ticks_per_second)) + " of the game's " +
                        std::to_string(rate) + " ticks a second; use fewer --clients or --mirrors");
    }
    report_.counts = findings.counts;
    report_.seeds.push_back({seed, findings.fingerprint, std::chrono::duration<double>(steady_now() - began).count(),
                             findings.violation, measures});
    return {};
  }

  GameConfig game_;
  const RulesFactory& rules_;
  const SoakOptions& options_;
  SoakReport report_;
  Time next_progress_ = steady_now() + kProgressInterval;
};

}  // namespace
}  // namespace testing

Result<SoakReport> soak(const GameConfig& game, const RulesFactory& rules, const SoakOptions& options) {
  const auto checked = testing::checked_options(options);
  if (!checked) return checked.error();
  auto prepared = testing::prepared_game(game, rules, options);
  if (!prepared) return prepared.error();
  return testing::SoakRunner(std::move(*prepared), rules, *checked).run();
}

}  // namespace tidepool
