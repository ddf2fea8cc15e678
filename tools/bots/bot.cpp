#include "tools/bots/bot.hpp"

#include <algorithm>

#include "tools/shared/stock_names.hpp"

namespace tidepool::apps {
namespace {

constexpr const char* kControls = "BotControls";

/// A pawn, its player and its parts arrive in any order.
FeatureId define_controls(Client& client) {
  const auto gate = [&client](const InitStep& step) {
    if (step.to != kDataAvailable) return Gate::open();
    const ActorView pawn = *client.find(step.actor);
    return Gate::need(client.find(pawn.owner()).has_value(), "its player") &&
           Gate::need(pawn.lists_complete(), "its lists and parts");
  };
  return *client.init_states().define({.name = kControls, .coordinates = true, .gate = gate});
}

/// Leaves alone a member that it does not recognise.
void steer(const Manifest& manifest, const FieldDesc& member, const Intent& intent, Value& value) {
  const MovementRule movement = movement_of(manifest);
  const auto in_range = [&](double axis) { return static_cast<float>(std::clamp(axis, member.min, member.max)); };
  if (member.type == FieldType::real && member.name == movement.x) value = in_range(intent.walk.x);
  if (member.type == FieldType::real && member.name == movement.y) value = in_range(intent.walk.y);
  if (member.type == FieldType::angle && member.name == movement.aim) value = intent.aim;
  if (member.type == FieldType::boolean && member.name == shooting_of(manifest).fire) value = intent.fire;
  if (member.type == FieldType::boolean && member.name == movement.jump) value = false;
}

}  // namespace

Bot::Bot(Client& client, std::uint64_t seed)
    : client_(client), random_(seed), tactics_(random_.next()), controls_(define_controls(client)) {}

void Bot::play() {
  if (client_.state() == ConnectionState::joined) eyes_.look();
  act(eyes_);
}

void Bot::act(const Eyes& eyes) {
  if (client_.state() != ConnectionState::joined) return;
  const bool own = &eyes == &eyes_;
  const std::optional<PlayerView> self = eyes.client().find(client_.player_id());
  const std::optional<ActorView> pawn = self ? self->pawn() : std::nullopt;
  if (!pawn) {
    send_inputs({});
  } else if (!own || ready(*pawn)) {
    if (!dressed_) pick_outfit();
    send_inputs(tactics_.decide(eyes, *self, *pawn));
  }
}

bool Bot::ready(const ActorView& pawn) {
  InitStates& init = client_.init_states();
  return (init.has(pawn.id(), kControls) || init.add(pawn.id(), controls_)) && init.ready(pawn.id());
}

void Bot::pick_outfit() {
  const std::vector<EventDesc>& events = client_.manifest()->events;
  const auto wear = std::ranges::find(events, "wear", &EventDesc::name);
  dressed_ = wear == events.end() || wear->sender != Sender::client ||
             client_.send(*wear, random_values(wear->members, client_, random_));
}

void Bot::send_inputs(const std::optional<Intent>& intent) {
  const Manifest& manifest = *client_.manifest();
  for (std::size_t index = 0; index < manifest.inputs.size(); ++index) {
    const InputDesc& input = manifest.inputs[index];
    std::vector<Value>& values = inputs_.next(client_, index, random_);
    for (std::size_t i = 0; intent && i < values.size(); ++i) steer(manifest, input.members[i], *intent, values[i]);
    // It fails only while a level loads, or once the connection has ended.
    if (!client_.send(input, values)) return;
  }
}

}  // namespace tidepool::apps
