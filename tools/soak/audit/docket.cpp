#include "tools/soak/audit/docket.hpp"

namespace tidepool::testing {

Seeing Docket::hearing(const Biography& life, Tick tick) const {
  if (life.ended != tick || life.kind->scope != Scope::actor) return seeing(life, tick);
  // A life ends in the cell that it was in.
  return std::min(std::max(seeing(life, tick), seeing(life, tick - 1)), Seeing::may);
}

bool Docket::agrees(const FieldDesc& field, const Value& mirrored, const Value& truth, Tick tick) const {
  const auto* reference = std::get_if<ActorId>(&mirrored);
  if (reference == nullptr) return close_enough(field, mirrored, truth);
  if (!*reference || mirrored == truth) return true;
  // The server reads null as soon as the target has ended. The client may not have heard yet.
  const auto held = stays.find(*reference);
  const Biography* target = held != stays.end() ? held->second.life.get() : model.find(*reference);
  return truth == Value(ActorId()) && target != nullptr && target->ended_by(tick);
}

bool Docket::follows_presence(ActorId mirrored, ActorId truth) const {
  return mirrored ? client.find(mirrored).has_value() : !truth || !client.find(truth);
}

std::string Docket::text(const Value& value) const {
  ActorId id;
  if (const auto* actor = std::get_if<ActorId>(&value)) id = *actor;
  if (const auto* someone = std::get_if<PlayerId>(&value)) id = ActorId(someone->bits());
  const Biography* life = id ? model.find(id) : nullptr;
  return life != nullptr ? life->name() : to_text(value);
}

void Docket::report(const Biography* life, Violation violation) const {
  if (life != nullptr) violation.actor = life->name();
  violation.client = terms.number;
  findings.add(std::move(violation));
}

}  // namespace tidepool::testing
