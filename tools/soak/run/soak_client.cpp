#include "tools/soak/run/soak_client.hpp"

namespace tidepool::testing {
namespace {

using std::chrono::seconds;

constexpr Time kLongestDisconnect = seconds(10);
constexpr double kProbeEventsPerTick = 0.1;

}  // namespace

SoakClient::SoakClient(RunContext& run, std::uint32_t number, std::uint64_t seed, bool mirror)
    : run_(run),
      number_(number),
      random_(seed),
      mirror_(mirror),
      perfect_link_(run.plan.perfect_link && number == 1),
      script_(mirror ? run.options.script : nullptr) {
  if (!perfect_link_ && !run.healed) link_ = run.plan.bad_link(random_);
}

SoakClient::~SoakClient() {
  for (const RouteId route : routes_) run_.network.release(route);
}

ClientOptions SoakClient::choose_options() {
  const bool strict = run_.plan.strict || perfect_link_;
  ClientOptions options{.name = "soak " + std::to_string(number_), .build = run_.rules.model().manifest().build};
  options.timeout = seconds(strict ? 30 : 15);
  options.connect_timeout = seconds(strict ? 30 : 5);
  if (strict) options.short_life_limit = seconds(60);
  options.loads_levels = !perfect_link_ && random_.chance(0.3);
  if (!perfect_link_ && random_.chance(0.3)) options.delivery = Delivery::on_render_time;
  options.resume_after = any_time(run_.plan.simulated ? 0.3F : 1.5F, 2.5F);
  if (run_.options.prepare_client) run_.options.prepare_client(number_, options);
  options.mirror = mirror_;
  options.predict = options.predict && mirror_;
  options.redial = [this] { return dial(); };
  return options;
}

Result<std::unique_ptr<Transport>> SoakClient::dial() {
  auto dialled = run_.network.dial(limits_);
  if (!dialled) return dialled.error();
  routes_.push_back(dialled->route);
  apply_faults();
  return std::move(dialled->transport);
}

Result<void> SoakClient::connect() {
  const ClientOptions options = choose_options();
  limits_ = {.timeout = options.timeout, .connect_timeout = options.connect_timeout};
  auto transport = dial();
  if (!transport) return transport.error();
  auto client = Client::connect(run_.rules.schema(), std::move(*transport), options);
  if (!client) return client.error();
  client_.emplace(std::move(*client));
  if (mirror_) {
    auditor_.emplace(run_.rules.model(), run_.rules.sent(), *client_, run_.findings,
                     AuditOptions{number_, run_.plan.strict || perfect_link_,
                                  perfect_link_ && options.delivery == Delivery::on_arrival, options.delivery});
  }
  client_
      ->on_joined([&counts = run_.findings.counts, delivery = options.delivery] {
        ++counts.joins;
        counts.render_time_joins += delivery == Delivery::on_render_time ? 1U : 0U;
      })
      .keep();
  return {};
}

void SoakClient::load_level() {
  if (!client_->loading()) return;
  if (!load_ends_) load_ends_ = run_.now + any_time(0, 1);
  if (run_.now < *load_ends_) return;
  load_ends_.reset();
  client_->level_loaded(client_->match().level);
}

/// Fills each of the game's own inputs and client events with random values.
void SoakClient::play_at_random() {
  constexpr double kMostEventsPerSecond = 0.5;
  Client& client = *client_;
  const Manifest& manifest = *client.manifest();
  for (std::size_t i = 0; i < manifest.inputs.size(); ++i) {
    const InputDesc& input = manifest.inputs[i];
    if (!input.name.starts_with(kSoakPrefix)) (void)client.control(input, inputs_.next(client, i, random_));
  }
  for (const EventDesc& event : manifest.events) {
    if (event.sender != Sender::client || event.name.starts_with(kSoakPrefix)) continue;
    // Sending fails for an event that is over its rate limit, which is not a violation.
    if (random_.chance(std::min(event.rate, kMostEventsPerSecond) / manifest.tick_rate))
      (void)client.send(event, apps::random_values(event.members, client, random_, kOpenRange));
  }
}

/// Keeps playing while the session resumes, as a person would.
void SoakClient::play() {
  Client& client = *client_;
  if (run_.healed || leaving_ || client.state() == ConnectionState::connecting || client.loading()) return;
  if (script_) {
    script_(client, random_);
  } else {
    play_at_random();
  }
  const SoakSchema* own = run_.rules.own();
  if (own == nullptr) return;
  const std::int64_t match = client.match().number;
  if (number_ % 2 == 0) (void)client.send(own->probe_input, {++probe_inputs_, match});
  const Numbered probe_event{last_probe_event_.number + 1, match};
  if (random_.chance(kProbeEventsPerTick) && client.send(own->probe_event, probe_event))
    last_probe_event_ = probe_event;
}

void SoakClient::check_end(const Disconnect& why) {
  using enum DisconnectReason;
  gone_at_ = run_.now;
  ++run_.findings.counts.leaves;
  // The rules may kick, and a script may leave.
  if (why.reason == left || why.reason == kicked) return;
  const bool starved = why.reason == timed_out || why.reason == unreachable || why.reason == not_resumed;
  // Heavy loss can outlast the wait for a hello.
  const bool harsh_join = !run_.plan.strict && !perfect_link_ && client_->complete_tick() == 0;
  if ((starved && (may_disconnect_ || harsh_join)) || (why.reason == server_full && harsh_join)) return;
  run_.findings.add({.check = SoakCheck::connection,
                     .what = "the client was disconnected (" + std::string(to_string(why.reason)) + "): " + why.message,
                     .client = number_});
}

void SoakClient::step(bool sweep) {
  if (crashed_) return;
  if (gone()) {
    client_->poll(run_.now);
    return;
  }
  if (auditor_) auditor_->note_tick();
  if (run_.now < stall_ends_) return;
  stall_ends_ = run_.now + frame_time_;
  client_->poll(run_.now);
  if (auditor_) auditor_->check_poll(sweep);
  if (const Disconnect* why = client_->disconnect_reason()) {
    check_end(*why);
    return;
  }
  load_level();
  play();
  const std::uint64_t inputs = client_->stats().inputs_sent;
  run_.findings.counts.inputs += inputs - std::exchange(inputs_counted_, inputs);
}

void SoakClient::leave() {
  leaving_ = true;
  stall_ends_ = {};
  client_->disconnect();
}

bool SoakClient::finished() const {
  return gone() && (crashed_ || !client_->closing() || run_.now - *gone_at_ > kLongestDisconnect);
}

bool SoakClient::settled() const {
  return client_->state() == ConnectionState::joined && !client_->loading() && client_->complete_tick() > 0;
}

void SoakClient::check_converged(ConvergedStates& converged_states) {
  if (auditor_) auditor_->check_converged(converged_states);
  const std::int64_t heard = run_.rules.last_probe_event(client_->player_id());
  if (heard == last_probe_event_.number) return;
  run_.findings.add({.check = SoakCheck::events,
                     .what = "a reliable event of the client's never came",
                     .field = "the last number",
                     .client_value = std::to_string(last_probe_event_.number),
                     .server_value = std::to_string(heard),
                     .client = number_});
}

}  // namespace tidepool::testing
