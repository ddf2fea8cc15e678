// The queries that a feature's gate can make, and the text that says what a stuck actor is waiting for.
#include "common/base/text.hpp"
#include "common/init/machine.hpp"

namespace tidepool {

Gate Gate::wait_for_all(std::initializer_list<std::string_view> pieces) {
  Gate gate;
  gate.open_ = false;
  std::size_t length = 0;
  for (const std::string_view piece : pieces)
    length += piece.copy(gate.reason_.data() + length, kMaxReasonBytes - length);
  gate.length_ = static_cast<std::uint8_t>(detail::valid_utf8_prefix({gate.reason_.data(), length}));
  return gate;
}

Gate InitStep::reached(std::string_view other_feature, std::string_view state) const {
  return states.machine_.reached(actor, other_feature, state);
}

Gate InitStep::others_reached(std::string_view state) const {
  return states.machine_.all_reached(actor, state, feature);
}

std::string to_string(const InitWait& wait) {
  return wait.feature + " cannot go " + (wait.state.empty() ? "" : "from " + wait.state + " ") + "to " + wait.next +
         ": it waits for " + wait.reason;
}

namespace detail {

Gate InitMachine::reached(ActorId actor, std::string_view feature, std::string_view state) {
  const InitRank rank = definitions_.rank_of(state);
  if (rank == 0) return Gate::wait_for_all({"state ", state, ", which is not in the chain"});
  const InitRecord::Feature* found = find(actor, feature);
  if (found == nullptr) return Gate::wait_for_all({feature, " to be registered"});
  return found->rank >= rank ? Gate::open() : Gate::wait_for_all({feature, " to reach ", state});
}

Gate InitMachine::all_reached(ActorId actor, std::string_view state, std::string_view except) {
  const InitRank rank = definitions_.rank_of(state);
  if (rank == 0) return reached(actor, {}, state);
  const InitRecord* record = registry_.open(actor, false);
  if (record == nullptr || record->features.empty()) return Gate::wait_for("a feature to be registered");
  for (const InitRecord::Feature& feature : record->features) {
    const std::string& name = feature.definition->name;
    if (feature.rank < rank && name != except) return reached(actor, name, state);
  }
  return Gate::open();
}

std::vector<InitWait> InitMachine::waits(ActorId actor) {
  const InitRecord* record = registry_.open(actor, false);
  if (record == nullptr) return {};
  const std::string_view push = record->coordinator() != nullptr
                                    ? "a retry: its gate has opened since its coordinator last asked"
                                    : "a call of continue_chain: its gate is open, and no feature coordinates";
  const std::vector<InitRecord::Feature> features(record->features.begin(), record->features.end());
  std::vector<InitWait> waits;
  for (const InitRecord::Feature& feature : features) {
    if (feature.next() == 0) continue;
    const InitStep step = step_of(actor, *feature.definition, feature.rank, feature.next());
    const Gate gate = feature.stepping ? Gate::wait_for("its step to finish") : ask(*feature.definition, step);
    waits.push_back({actor, std::string(step.feature), std::string(step.from), std::string(step.to),
                     std::string(gate ? push : gate.reason())});
  }
  return waits;
}

}  // namespace detail
}  // namespace tidepool
