#include "tools/soak/run/trial.hpp"

#include <thread>

namespace tidepool::testing {
namespace {

/// On the least budget, a whole world takes minutes to send.
constexpr double kLongestHealingSeconds = 240;
/// Reliable messages that set out before the healing can still take seconds, with nothing to show for it.
constexpr double kPatienceSeconds = 20;
/// With more clients than this in real time, they take turns to have their whole mirror compared.
constexpr std::uint32_t kSweepsPerTick = 8;
constexpr std::uint32_t kMostJoinsPerTick = 4;

}  // namespace

Trial::Trial(GameConfig game, std::unique_ptr<Rules> rules, const SoakOptions& options, std::uint64_t seed,
             Findings& findings, Progress progress)
    : options_(options),
      findings_(findings),
      progress_(std::move(progress)),
      game_(std::move(game)),
      random_(seed),
      plan_(seed, options, game_, random_),
      network_(options.simulated ? make_memory_network(random_.next()) : make_relay_network(random_.next())),
      referee_(std::move(rules), options, plan_, game_.settings, findings) {
  if (options.workload) OwnGame::add_parts(game_.manifest);
}

double Trial::elapsed() const {
  return std::chrono::duration<double>(plan_.simulated ? venue_.now : steady_now() - began_).count();
}

std::string Trial::status() const {
  std::string text = std::to_string(std::lround(elapsed())) + (venue_.healed ? " s, healing, " : " s, ") +
                     std::to_string(steps_) + " ticks, " + std::to_string(server_->stats().clients) + " clients";
  if (!plan_.simulated) text += ", " + std::to_string(std::lround(resident_mb())) + " MB";
  return text;
}

/// A machine that cannot keep up slows the game for the clients too, since their time is counted in ticks.
void Trial::wait_for_tick() {
  const Time period = Time(std::chrono::seconds(1)) / game_.manifest.tick_rate;
  const Time now = steady_now();
  tick_due_ = std::max(tick_due_ + period, now - period);
  std::this_thread::sleep_for(tick_due_ - now);
}

void Trial::step() {
  if (!plan_.simulated) wait_for_tick();
  venue_.now = Time(std::chrono::seconds(++steps_)) / game_.manifest.tick_rate;
  network_->carry(venue_.now);
  const Time before = steady_now();
  server_->tick(venue_.now);
  tick_ms_ = std::chrono::duration<double, std::milli>(steady_now() - before).count();
  referee_.record_tick();
  network_->carry(venue_.now);

  const std::uint32_t turns = plan_.simulated ? 1 : (*options_.clients + kSweepsPerTick - 1) / kSweepsPerTick;
  for (SoakClient& guest : guests_) {
    if (!failed()) guest.step((steps_ + guest.number()) % turns == 0);
  }
  guests_.remove_if([](const SoakClient& guest) { return guest.finished(); });
  ++findings_.counts.ticks;
  progress_([this] { return status(); });
}

Result<void> Trial::add_guest() { return guests_.emplace_back(venue_, ++guest_count_, random_.next()).connect(); }

Result<void> Trial::admit_guests() {
  const auto present = static_cast<std::uint32_t>(std::ranges::count(guests_, false, &SoakClient::gone));
  for (std::uint32_t count = std::min(*options_.clients - present, kMostJoinsPerTick); count > 0; --count) {
    if (auto added = add_guest(); !added) return added;
  }
  return {};
}

Result<void> Trial::endure() {
  while (elapsed() < *options_.duration && !failed()) {
    if (auto admitted = admit_guests(); !admitted) return admitted;
    for (SoakClient& guest : guests_) guest.disturb();
    step();
    if (!plan_.simulated) gauge_.note_tick(elapsed(), tick_ms_, server_->stats().clients, resident_mb);
  }
  return {};
}

std::optional<Violation> Trial::unsettled() const {
  std::uint32_t present = 0;
  for (const SoakClient& guest : guests_) {
    if (guest.gone()) continue;
    if (!guest.settled())
      return Violation{.check = SoakCheck::connection,
                       .what = "on a good link, the client does not finish joining or resuming",
                       .client = guest.number()};
    ++present;
  }
  const std::uint32_t kept = server_->stats().clients;
  if (kept == present) return {};
  return Violation{SoakCheck::connection, "the server keeps sessions whose clients have gone", "their number",
                   std::to_string(present), std::to_string(kept)};
}

bool Trial::try_equality(bool last) {
  const Findings before = findings_;
  Agreement agreement;
  for (SoakClient& guest : guests_) {
    if (!guest.gone() && !failed()) guest.check_converged(agreement);
  }
  if (findings_.counts.converged == before.counts.converged)
    findings_.add({SoakCheck::connection, "no client is left to compare"});
  if (!failed() || last) return true;
  findings_ = before;
  return false;
}

void Trial::converge() {
  const Model& model = referee_.model();
  const Tick healed = model.tick();
  const Tick second = model.ticks_in(1);
  // Long enough for prediction to stop, and for emptied pages to retire where history is short.
  const Tick calm = model.ticks_in(1.5 + (plan_.strict ? 0 : std::min(game_.settings.history, 3.0)));
  Tick busy = healed;
  while (model.tick() - healed < model.ticks_in(kLongestHealingSeconds)) {
    const std::uint64_t bytes = server_->stats().bytes_sent;
    step();
    if (failed()) return;
    if (server_->stats().bytes_sent != bytes || model.last_change() == model.tick() || unsettled()) busy = model.tick();
    const Tick waited = model.tick() - busy - calm;
    if (waited >= 0 && waited % second == 0 && try_equality(waited >= model.ticks_in(kPatienceSeconds))) return;
  }
  if (model.tick() - model.last_change() < model.ticks_in(kLongestHealingSeconds / 4)) {
    findings_.add({.check = SoakCheck::convergence,
                   .what = "the game goes on changing while it is held still; stop it in SoakOptions::hold_still",
                   .actor = model.last_changed()});
  }
  findings_.add(unsettled().value_or(Violation{SoakCheck::cost, "the game is still, and traffic does not stop"}));
}

/// Each client must remove all that it holds.
void Trial::part() {
  for (SoakClient& guest : guests_) guest.leave();
  step();
}

Result<void> Trial::run() {
  auto transport = network_->listen(transport_options(game_.settings));
  if (!transport) return transport.error();
  auto server = Server::create(game_, referee_, std::move(*transport));
  if (!server) return server.error();
  server_.emplace(std::move(*server));
  began_ = tick_due_ = steady_now();
  if (auto endured = endure(); !endured) return endured;

  venue_.healed = true;
  referee_.hold_still();
  for (SoakClient& guest : guests_) guest.heal();
  // This one gets everything by whole blocks.
  if (auto added = add_guest(); !added) return added;
  if (!failed()) converge();
  if (!failed()) part();
  if (auto verdict = plan_.simulated ? std::nullopt : gauge_.judge(options_)) findings_.add(std::move(*verdict));

  if (failed()) findings_.violation->tick = referee_.model().tick();
  const ServerStats stats = server_->stats();
  SoakCounts& counts = findings_.counts;
  counts.resumes += stats.resumes;
  counts.lost_packets += stats.lost_packets;
  counts.deferred_frames += stats.deferred_frames;
  counts.rebuilds += server_->world().manifest().number - game_.manifest.number;
  return {};
}

std::optional<SoakMeasures> Trial::measures() const {
  if (plan_.simulated) return {};
  return gauge_.measures();
}

}  // namespace tidepool::testing
