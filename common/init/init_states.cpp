#include "tidepool/init_states.hpp"

#include <algorithm>

#include "common/init/machine.hpp"

namespace tidepool {
namespace {

Error undefined_feature() {
  return {ErrorCode::invalid_argument, "that id names no feature: expected one from define"};
}

}  // namespace

Result<void> InitStates::set_chain(std::vector<std::string> states) {
  return machine_.definitions().set_chain(std::move(states));
}

const std::vector<std::string>& InitStates::chain() const { return machine_.definitions().chain(); }

Result<FeatureId> InitStates::define(FeatureDesc feature) { return machine_.definitions().define(std::move(feature)); }

Result<void> InitStates::add(ActorId actor, FeatureId feature) {
  const detail::FeatureDefinition* definition = machine_.definitions().find(feature);
  if (definition == nullptr) return undefined_feature();
  detail::InitRecord* record = machine_.registry().open(actor, true);
  if (record == nullptr) return Error{ErrorCode::stale_id, "the actor to add a feature to is not active"};
  auto added = detail::InitRegistry::add(*record, *definition);
  if (added) machine_.changed(actor);
  return added;
}

Result<void> InitStates::add(PoolId pool, FeatureId feature) {
  const detail::FeatureDefinition* definition = machine_.definitions().find(feature);
  if (definition == nullptr) return undefined_feature();
  if (!pool) return Error{ErrorCode::unknown_pool, "the pool to add a feature to is null"};
  const auto actors = machine_.registry().add(pool, *definition);
  if (!actors) return actors.error();
  for (const ActorId actor : *actors) machine_.changed(actor);
  return {};
}

Result<FeatureId> InitStates::add(PoolId pool, FeatureDesc feature) {
  auto id = define(std::move(feature));
  if (!id) return id;
  if (auto added = add(pool, *id); !added) return added.error();
  return id;
}

bool InitStates::remove(ActorId actor, std::string_view feature) {
  const detail::InitRecord::Feature* found = machine_.find(actor, feature);
  if (found == nullptr) return false;
  auto& features = machine_.registry().stored(actor)->features;
  features.erase(features.begin() + (found - features.data()));
  machine_.changed(actor);
  return true;
}

bool InitStates::try_step(ActorId actor, std::string_view feature) { return machine_.advance(actor, feature, false); }

std::string_view InitStates::continue_chain(ActorId actor, std::string_view feature) {
  machine_.advance(actor, feature, true);
  return state(actor, feature);
}

void InitStates::retry(ActorId actor) { machine_.retry({&actor, 1}); }

void InitStates::retry_all() { machine_.retry(waiting()); }

bool InitStates::has(ActorId actor, std::string_view feature) const { return machine_.find(actor, feature) != nullptr; }

std::vector<std::string_view> InitStates::features(ActorId actor) const {
  std::vector<std::string_view> names;
  if (const detail::InitRecord* record = machine_.registry().open(actor, false)) {
    for (const detail::InitRecord::Feature& feature : record->features) names.emplace_back(feature.definition->name);
  }
  return names;
}

std::string_view InitStates::state(ActorId actor, std::string_view feature) const {
  const detail::InitRecord::Feature* found = machine_.find(actor, feature);
  return machine_.definitions().name_of(found != nullptr ? found->rank : 0);
}

bool InitStates::reached(ActorId actor, std::string_view feature, std::string_view state) const {
  return static_cast<bool>(machine_.reached(actor, feature, state));
}

bool InitStates::all_reached(ActorId actor, std::string_view state, std::string_view except) const {
  return static_cast<bool>(machine_.all_reached(actor, state, except));
}

bool InitStates::ready(ActorId actor) const {
  const detail::InitRecord* record = machine_.registry().open(actor, false);
  return record != nullptr && !record->features.empty() && !record->waits();
}

Result<Subscription> InitStates::listen(const InitFilter& filter, std::function<void(const InitStep&)> callback) {
  return machine_.listen(filter, std::move(callback));
}

std::vector<InitWait> InitStates::waits(ActorId actor) const { return machine_.waits(actor); }

std::vector<ActorId> InitStates::waiting() const {
  std::vector<ActorId> actors;
  for (const auto& [key, record] : machine_.registry().records()) {
    if (record.waits() && machine_.registry().open(record.actor, false) != nullptr) actors.push_back(record.actor);
  }
  std::ranges::sort(actors);
  return actors;
}

}  // namespace tidepool
