#include "tools/soak/run/seed_run.hpp"

#include <thread>

namespace tidepool::testing {
namespace {

/// On the smallest budget, a whole world takes minutes to send.
constexpr double kLongestHealingSeconds = 240;
/// Reliable messages that were sent before the link healed can take seconds to arrive, with no visible progress.
constexpr double kPatienceSeconds = 20;
/// In real time, clients take turns to have their whole mirror compared, so that a tick compares about this many
/// entities.
constexpr std::size_t kSweptPerTick = 1000;
constexpr std::uint32_t kMostJoinsPerTick = 4;

}  // namespace

SeedRun::SeedRun(GameConfig game, std::unique_ptr<Rules> rules, const SoakOptions& options, std::uint64_t seed,
                 Findings& findings, Progress progress)
    : options_(options),
      findings_(findings),
      progress_(std::move(progress)),
      game_(std::move(game)),
      random_(seed),
      plan_(seed, options, game_, random_),
      network_(options.simulated ? make_memory_network(random_.next()) : make_relay_network(random_.next())),
      rules_(std::move(rules), options, plan_, game_.settings, findings) {
  if (options.workload) SoakSchema::add_parts(game_.manifest);
}

double SeedRun::elapsed() const {
  return std::chrono::duration<double>(plan_.simulated ? run_.now : steady_now() - began_).count();
}

std::string SeedRun::status() const {
  std::string text = std::to_string(std::lround(elapsed())) + (run_.healed ? " s, healing, " : " s, ") +
                     std::to_string(steps_) + " ticks, " + std::to_string(server_->stats().clients) + " clients";
  if (!plan_.simulated) text += ", " + std::to_string(std::lround(resident_mb())) + " MB";
  return text;
}

/// A machine that cannot keep up slows the game for the clients too, since their time is counted in ticks.
void SeedRun::wait_for_tick() {
  const Time period = Time(std::chrono::seconds(1)) / game_.manifest.tick_rate;
  const Time now = steady_now();
  tick_due_ = std::max(tick_due_ + period, now - period);
  std::this_thread::sleep_for(tick_due_ - now);
}

void SeedRun::step() {
  if (!plan_.simulated) wait_for_tick();
  run_.now = Time(std::chrono::seconds(++steps_)) / game_.manifest.tick_rate;
  network_->carry(run_.now);
  const Time before = steady_now();
  server_->tick(run_.now);
  tick_ms_ = std::chrono::duration<double, std::milli>(steady_now() - before).count();
  rules_.record_tick();
  network_->carry(run_.now);

  const std::size_t to_sweep = plan_.simulated ? 0 : *options_.mirrors * rules_.model().living().size();
  const auto turns = static_cast<std::uint32_t>(1 + to_sweep / kSweptPerTick);
  for (SoakClient& client : clients_) {
    if (!failed()) client.step((steps_ + client.number()) % turns == 0);
  }
  clients_.remove_if([](const SoakClient& client) { return client.finished(); });
  ++findings_.counts.ticks;
  progress_([this] { return status(); });
}

Result<void> SeedRun::add_client() {
  const auto mirrors =
      std::ranges::count_if(clients_, [](const SoakClient& client) { return client.has_mirror() && !client.gone(); });
  const bool mirror = run_.healed || mirrors < std::int64_t{*options_.mirrors};
  return clients_.emplace_back(run_, ++client_count_, random_.next(), mirror).connect();
}

Result<void> SeedRun::admit_clients() {
  const auto present = static_cast<std::uint32_t>(std::ranges::count(clients_, false, &SoakClient::gone));
  for (std::uint32_t count = std::min(*options_.clients - present, kMostJoinsPerTick); count > 0; --count) {
    if (auto added = add_client(); !added) return added;
  }
  return {};
}

Result<void> SeedRun::run_with_faults() {
  while (elapsed() < *options_.duration && !failed()) {
    if (auto admitted = admit_clients(); !admitted) return admitted;
    for (SoakClient& client : clients_) client.disturb();
    step();
    if (!plan_.simulated) monitor_.note_tick(elapsed(), tick_ms_, server_->stats().clients, resident_mb);
  }
  return {};
}

std::optional<Violation> SeedRun::unsettled() const {
  std::uint32_t present = 0;
  for (const SoakClient& client : clients_) {
    if (client.gone()) continue;
    if (!client.settled())
      return Violation{.check = SoakCheck::connection,
                       .what = "on a good link, the client does not finish joining or resuming",
                       .client = client.number()};
    ++present;
  }
  const std::uint32_t kept = server_->stats().clients;
  if (kept == present) return {};
  return Violation{SoakCheck::connection, "the server keeps sessions whose clients have gone", "their number",
                   std::to_string(present), std::to_string(kept)};
}

bool SeedRun::try_equality(bool last) {
  const Findings before = findings_;
  ConvergedStates converged_states;
  for (SoakClient& client : clients_) {
    if (!client.gone() && !failed()) client.check_converged(converged_states);
  }
  if (findings_.counts.converged == before.counts.converged)
    findings_.add({SoakCheck::connection, "no client is left to compare"});
  if (!failed() || last) return true;
  findings_ = before;
  return false;
}

void SeedRun::converge() {
  const Model& model = rules_.model();
  const Tick healed = model.tick();
  const Tick second = model.ticks_in(1);
  // Long enough for prediction to stop, and for empty pages to be freed where history is short.
  const Tick quiet_ticks = model.ticks_in(1.5 + (plan_.strict ? 0 : std::min(game_.settings.history, 3.0)));
  Tick busy = healed;
  while (model.tick() - healed < model.ticks_in(kLongestHealingSeconds)) {
    const std::uint64_t bytes = server_->stats().bytes_sent;
    step();
    if (failed()) return;
    if (server_->stats().bytes_sent != bytes || model.last_change() == model.tick() || unsettled()) busy = model.tick();
    const Tick waited = model.tick() - busy - quiet_ticks;
    if (waited >= 0 && waited % second == 0 && try_equality(waited >= model.ticks_in(kPatienceSeconds))) return;
  }
  if (model.tick() - model.last_change() < model.ticks_in(kLongestHealingSeconds / 4)) {
    findings_.add({.check = SoakCheck::convergence,
                   .what = "the game goes on changing while it is held still; stop it in SoakOptions::hold_still",
                   .actor = model.last_changed()});
  }
  findings_.add(unsettled().value_or(Violation{SoakCheck::cost, "the game is still, and traffic does not stop"}));
}

/// Each client must report the removal of everything in its mirror.
void SeedRun::disconnect_all() {
  for (SoakClient& client : clients_) client.leave();
  step();
}

Result<void> SeedRun::run() {
  auto transport = network_->listen(transport_options(game_.settings));
  if (!transport) return transport.error();
  auto server = Server::create(game_, rules_, std::move(*transport));
  if (!server) return server.error();
  server_.emplace(std::move(*server));
  began_ = tick_due_ = steady_now();
  if (auto endured = run_with_faults(); !endured) return endured;

  run_.healed = true;
  rules_.hold_still();
  for (SoakClient& client : clients_) client.heal();
  // This client joins after the faults, so it gets all of its state from snapshots.
  if (auto added = add_client(); !added) return added;
  if (!failed()) converge();
  if (!failed()) disconnect_all();
  if (auto verdict = plan_.simulated ? std::nullopt : monitor_.check_limits(options_))
    findings_.add(std::move(*verdict));

  if (failed()) findings_.violation->tick = rules_.model().tick();
  const ServerStats stats = server_->stats();
  SoakCounts& counts = findings_.counts;
  counts.resumes += stats.resumes;
  counts.lost_packets += stats.lost_packets;
  counts.deferred_frames += stats.deferred_frames;
  counts.rebuilds += server_->world().manifest().number - game_.manifest.number;
  return {};
}

std::optional<SoakMeasures> SeedRun::measures() const {
  if (plan_.simulated) return {};
  return monitor_.measures();
}

}  // namespace tidepool::testing
