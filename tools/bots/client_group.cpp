#include "tools/bots/client_group.hpp"

#include <algorithm>
#include <iomanip>
#include <map>
#include <sstream>
#include <utility>

#include "tools/bots/event_json.hpp"
#include "tools/shared/start_client.hpp"

namespace tidepool::apps {

Result<ClientGroup> ClientGroup::connect(const Arguments& arguments) {
  ClientGroup group;
  group.json_ = arguments.json;
  group.mirrors_ = arguments.mirrors;
  group.quiet_ = arguments.seek.has_value();
  Random seeds(arguments.seed);
  for (std::uint32_t number = 0; number < std::max(arguments.bots, 1U); ++number) {
    ClientOptions options = arguments.client;
    // Nothing is drawn, so prediction would be wasted.
    options.predict = false;
    options.mirror = number < arguments.mirrors;
    if (arguments.bots > 0) options.name += "-" + std::to_string(number);
    auto client = start_client(options, arguments.record, arguments.replay);
    if (!client) return client.error();
    Member& member = *group.members_.emplace_back(std::make_unique<Member>(std::move(*client), options.name));
    if (arguments.bots > 0) member.bot.emplace(member.client, seeds.next());
  }
  return group;
}

void ClientGroup::play(std::size_t number) {
  Bot& bot = *members_[number]->bot;
  const std::size_t seer = number % std::max<std::size_t>(mirrors_, 1);
  seer == number ? bot.play() : bot.play_through(*members_[seer]->bot);
}

std::string ClientGroup::step(Time now) {
  std::string lines;
  for (std::size_t number = 0; number < members_.size(); ++number) {
    auto& [client, name, lost, engine, scene, bot] = *members_[number];
    client.poll(now);
    const Disconnect* why = client.disconnect_reason();
    if (why != nullptr && why->reason != DisconnectReason::shutdown && !std::exchange(lost, true))
      lost_.push_back(members_[number].get());
    if (number < mirrors_) scene.update(now);
    for (const Event& event : client.events()) {
      if (event.kind == EventKind::sought) quiet_ = false;
      if (quiet_) continue;
      if (event.kind == EventKind::activate) ++activations_;
      if (event.kind == EventKind::remove) ++removals_;
      if (json_) append_json_line(event, number, lines);
    }
    if (bot) play(number);
  }
  return lines;
}

void ClientGroup::disconnect() {
  for (const auto& member : members_) member->client.disconnect();
}

bool ClientGroup::closing() const {
  return std::ranges::any_of(members_, [](const auto& member) { return member->client.closing(); });
}

std::size_t ClientGroup::count(ConnectionState state) const {
  return static_cast<std::size_t>(
      std::ranges::count(members_, state, [](const auto& member) { return member->client.state(); }));
}

const Manifest* ClientGroup::manifest() const {
  for (const auto& member : members_) {
    if (const Manifest* manifest = member->client.manifest()) return manifest;
  }
  return nullptr;
}

const Disconnect* ClientGroup::ending() const {
  for (const auto& member : members_) {
    const Disconnect* why = member->client.disconnect_reason();
    if (why != nullptr && why->reason == DisconnectReason::shutdown) return why;
  }
  return lost() == size() ? lost_.back()->client.disconnect_reason() : nullptr;
}

std::vector<std::string> ClientGroup::report_losses() {
  std::map<std::string, std::vector<const Member*>> by_reason;
  for (; reported_losses_ < lost_.size(); ++reported_losses_) {
    const Disconnect& why = *lost_[reported_losses_]->client.disconnect_reason();
    by_reason[std::string(to_string(why.reason)) + ": " + why.message].push_back(lost_[reported_losses_]);
  }
  std::vector<std::string> lines;
  for (const auto& [reason, members] : by_reason) {
    std::string& line = lines.emplace_back("lost " + json_string(members.front()->name));
    if (members.size() > 1) line += " and " + std::to_string(members.size() - 1) + " more";
    line += ": " + reason;
  }
  return lines;
}

std::string ClientGroup::status(Time interval) {
  Tick tick = 0;
  std::uint64_t bytes = 0;
  for (const auto& member : members_) {
    tick = std::max(tick, member->client.tick());
    bytes += member->client.stats().bytes_received;
  }
  const auto received = static_cast<double>(bytes - std::exchange(reported_bytes_, bytes));
  std::ostringstream line;
  line << "tick " << tick << ": joined " << count(ConnectionState::joined) << " of " << size() << ", actors in view "
       << activations_ - removals_ << ", activations so far " << activations_ << ", received " << std::fixed
       << std::setprecision(1) << received / std::chrono::duration<double, std::milli>(interval).count() << " kB/s";
  return line.str();
}

std::string ClientGroup::summary() const {
  CountingEngine::Counts all;
  for (const auto& member : members_) {
    const CountingEngine::Counts& counts = member->engine.counts();
    all.created += counts.created;
    all.shown += counts.shown;
    all.effects_played += counts.effects_played;
    all.parts_shown += counts.parts_shown;
  }
  std::ostringstream line;
  line << "scene: objects created " << all.created << ", shown " << all.shown << ", effects played "
       << all.effects_played << ", parts shown " << all.parts_shown;
  return line.str();
}

}  // namespace tidepool::apps
