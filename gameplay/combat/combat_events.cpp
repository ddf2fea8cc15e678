#include "gameplay/combat/combat_events.hpp"

namespace tidepool::detail {

void CombatEvents::deliver(WorldState& world) {
  const auto call = [this]<class Kind>(const Kind& event) {
    if constexpr (!std::same_as<Kind, std::monostate>) std::get<Listeners<Kind>>(listeners_).call(0, event);
  };
  for (world.notify(); !queue_.empty(); world.notify()) {
    const All::Any event = queue_.front();
    queue_.pop_front();
    std::visit(call, event);
  }
}

}  // namespace tidepool::detail
