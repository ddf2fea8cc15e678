#include "common/init/registry.hpp"

#include <algorithm>

#include "common/base/text.hpp"

namespace tidepool::detail {

InitRecord::Feature* InitRecord::find(std::string_view name) {
  const auto found = std::ranges::find_if(features, [&](const Feature& one) { return one.definition->name == name; });
  return found != features.end() ? &*found : nullptr;
}

const FeatureDefinition* InitRecord::coordinator() const {
  const auto found = std::ranges::find_if(features, [](const Feature& one) { return one.definition->coordinates; });
  return found != features.end() ? found->definition : nullptr;
}

bool InitRecord::waits() const {
  return std::ranges::any_of(features, [](const Feature& one) { return one.next() != 0; });
}

InitRecord* InitRegistry::stored(ActorId actor) {
  const auto found = records_.find(actor.bits());
  return found != records_.end() ? &found->second : nullptr;
}

InitRecord* InitRegistry::open(ActorId actor, bool even_if_bare) {
  const std::optional<InitHost::Facts> facts = host_.facts_of(actor);
  if (!facts) return nullptr;
  if (InitRecord* record = stored(actor)) return record;
  const auto given = by_pool_.find(facts->pool.key());
  if (given == by_pool_.end() && !even_if_bare) return nullptr;
  InitRecord fresh{.actor = actor, .pool = facts->pool, .features = Features(&memory_)};
  if (given != by_pool_.end()) fresh.features = given->second;
  return &records_.emplace(actor.bits(), std::move(fresh)).first->second;
}

void InitRegistry::close(ActorId actor) {
  if (InitRecord* record = stored(actor)) {
    index_under(*record, {});
    records_.erase(actor.bits());
  }
}

Result<void> InitRegistry::check_room(const Features& features, const FeatureDefinition& feature) {
  for (const InitRecord::Feature& present : features) {
    if (present.definition->name == feature.name) {
      return Error{ErrorCode::bad_declaration, "a feature named " + quote(feature.name) + " is already registered"};
    }
    if (present.definition->coordinates && feature.coordinates) {
      return Error{ErrorCode::bad_declaration, "features " + quote(present.definition->name) + " and " +
                                                   quote(feature.name) + " both coordinate, expected one on an actor"};
    }
  }
  if (features.size() < InitStates::kMaxFeatures) return {};
  return Error{ErrorCode::limit_reached, "there is no room for feature " + quote(feature.name) +
                                             ": an actor has at most " + number(InitStates::kMaxFeatures)};
}

Result<void> InitRegistry::add(InitRecord& record, const FeatureDefinition& feature) {
  auto room = check_room(record.features, feature);
  if (room) record.features.push_back({&feature});
  return room;
}

Result<std::vector<ActorId>> InitRegistry::add(PoolId pool, const FeatureDefinition& feature) {
  auto actors = host_.actors_of(pool);
  if (!actors) return actors;
  if (has_features(pool)) {
    if (auto room = check_room(by_pool_[pool.key()], feature); !room) return room.error();
  }
  for (const ActorId actor : *actors) {
    if (auto room = check_room(open(actor, true)->features, feature); !room) return room.error();
  }
  for (const ActorId actor : *actors) stored(actor)->features.push_back({&feature});
  by_pool_[pool.key()].push_back({&feature});
  return actors;
}

void InitRegistry::reindex(InitRecord& record) {
  const std::optional<InitHost::Facts> facts = record.waits() ? host_.facts_of(record.actor) : std::nullopt;
  index_under(record, facts ? facts->owner : PlayerId());
}

void InitRegistry::index_under(InitRecord& record, PlayerId player) {
  if (record.indexed_under == player) return;
  if (record.indexed_under) {
    std::vector<InitRecord*>& old = by_player_[record.indexed_under.index()];
    old[record.place] = old.back();
    old.back()->place = record.place;
    old.pop_back();
  }
  record.indexed_under = player;
  if (!player) return;
  std::vector<InitRecord*>& list = by_player_[player.index()];
  record.place = static_cast<std::uint32_t>(list.size());
  list.push_back(&record);
}

std::span<InitRecord* const> InitRegistry::waiting_for(PlayerId player) const {
  const auto found = by_player_.find(player.index());
  if (found == by_player_.end()) return {};
  return found->second;
}

}  // namespace tidepool::detail
