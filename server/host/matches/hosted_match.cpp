#include "server/host/matches/hosted_match.hpp"

#include "common/base/text.hpp"
#include "common/base/ticks.hpp"

namespace tidepool::detail {
namespace {

/// How often it leaves its figures where the host's metrics find them.
constexpr Time kPublishInterval = std::chrono::seconds(1);

}  // namespace

HostedMatch::HostedMatch(const std::string& name, const Flags& flags, const LauncherOptions& launcher, const Log& log,
                         std::shared_ptr<const GameSetup> game, ServerOptions options,
                         std::unique_ptr<QueuedTransport> transport)
    : flags_(flags),
      launcher_(launcher),
      log_(log, "[" + name + "] "),
      game_(std::move(game)),
      mailbox_(transport->mailbox()),
      admin_{log_, reloader_, game_->resolved.levels, name},
      thread_([this, given = std::move(options), own = std::move(transport)]() mutable {
        run(std::move(given), std::move(own));
        reloader_.abandon();
        finished_ = true;
      }) {}

HostedMatch::~HostedMatch() { end("the server is stopping"); }

Result<void> HostedMatch::started() const { return std::shared_future(started_).get(); }

void HostedMatch::end(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  if (live_.exchange(false)) orders_.end = reason;
}

void HostedMatch::reload() {
  const std::scoped_lock lock(mutex_);
  orders_.reload = true;
}

void HostedMatch::set_server_name(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  orders_.server_name = name;
}

void HostedMatch::run(ServerOptions options, std::unique_ptr<Transport> transport) {
  Result<GameSetup> setup = Error{};
  MatchRunner runner(flags_, reloader_, admin_);
  const Result<void> outcome = catch_exception([&]() -> Result<void> {
    setup = set_up_match(*game_, admin_.name, launcher_);
    if (!setup) return setup.error();
    return runner.start(std::move(setup->game), *setup->rules, std::move(transport), std::move(options));
  });
  if (!outcome) live_ = false;
  start_.set_value(outcome);
  if (!outcome) return log_.write(LogLevel::error, "the match could not start: " + outcome.error().message);
  log_.write(LogLevel::info, "the match has started");
  // The runner survives what the rules throw. Anything else, such as a lack of memory, leaves a tick half done.
  const Result<void> ended = catch_exception([&]() -> Result<void> {
    const std::string reason = tick_on(runner);
    live_ = false;
    runner.stop(reason);
    return {};
  });
  if (ended) return;
  live_ = false;
  admin_.stop(ended.error().message);
  log_.write(LogLevel::error, "the match has failed: " + ended.error().message);
}

std::string HostedMatch::tick_on(MatchRunner& runner) {
  Server& server = runner.server();
  Time occupied = steady_now(), next_publish{};
  for (bool held = true;;) {
    std::this_thread::sleep_for(runner.deadline() - steady_now());
    std::unique_lock lock(mutex_);
    Orders orders = std::exchange(orders_, {});
    lock.unlock();
    if (orders.end) return *orders.end;
    if (orders.server_name) server.set_name(std::move(*orders.server_name));
    if (orders.reload) reloader_.ask();

    const Time now = steady_now();
    if (auto drained = runner.tick(now, held)) return *drained;
    if (server.stats().clients > 0) {
      held = false;
      occupied = now;
    } else if (const Time most = flags_.match_idle_timeout; most > Time::zero() && now - occupied >= most) {
      return "the match has had no player for " + number(to_seconds(most)) + " s";
    }
    if (now < next_publish) continue;
    next_publish = now + kPublishInterval;
    Snapshot snapshot = take_snapshot(runner.running(), /*with_clients=*/true);
    const std::scoped_lock published(admin_.mutex);
    admin_.last = std::move(snapshot);
  }
}

}  // namespace tidepool::detail
