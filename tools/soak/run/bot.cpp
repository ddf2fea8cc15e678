#include "tools/soak/run/bot.hpp"

#include "tools/soak/model/ledger.hpp"

namespace tidepool::testing {
namespace {

constexpr double kChangesPerSecond = 2;
constexpr double kMostEventsPerSecond = 0.5;

Values any_members(const std::vector<FieldDesc>& members, const Client& client, Random& random) {
  Values values;
  for (const FieldDesc& member : members) {
    values.push_back(random_value(*client.manifest(), member, random));
    if (member.type == FieldType::player) values.back() = client.player_id();
    if (const auto pawn = client.pawn(); pawn && member.type == FieldType::actor) values.back() = pawn->id();
  }
  return values;
}

}  // namespace

void RandomBot::play(Client& client, Random& random) {
  const Manifest& manifest = *client.manifest();
  const double dt = 1.0 / manifest.tick_rate;
  held_.resize(manifest.inputs.size());
  for (std::size_t i = 0; i < held_.size(); ++i) {
    const InputDesc& input = manifest.inputs[i];
    if (input.name.starts_with(kOwnPrefix)) continue;
    if (held_[i].empty() || random.chance(kChangesPerSecond * dt))
      held_[i] = any_members(input.members, client, random);
    (void)client.control(input, held_[i]);
  }
  for (const EventDesc& event : manifest.events) {
    if (event.sender != Sender::client || event.name.starts_with(kOwnPrefix)) continue;
    // One that is over its rate is refused, and that is no fault.
    if (random.chance(std::min(event.rate, kMostEventsPerSecond) * dt))
      (void)client.send(event, any_members(event.members, client, random));
  }
}

}  // namespace tidepool::testing
