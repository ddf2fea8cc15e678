#include "common/init/machine.hpp"

#include <algorithm>

namespace tidepool::detail {
namespace {

/// Whether a listener with this serial and filter gets the notice. It gets none of steps taken before it was added.
bool is_init_news(const InitNotice& notice, std::uint64_t serial, std::string_view feature, InitRank rank) {
  if ((!feature.empty() && feature != notice.feature->name) || notice.to < rank) return false;
  if (notice.replay) return notice.serial == serial;
  return notice.serial > serial && (rank == 0 || notice.from < rank);
}

}  // namespace

void InitMachine::began(ActorId actor, PoolId pool) {
  if (registry_.has_features(pool) && registry_.open(actor, false) != nullptr) changed(actor);
}

void InitMachine::changed(ActorId actor) {
  InitRecord* record = registry_.stored(actor);
  if (record != nullptr && record->waits() && !std::exchange(record->due, true)) due_.push_back(actor);
}

void InitMachine::changed(PlayerId player) {
  for (const InitRecord* record : registry_.waiting_for(player)) changed(record->actor);
}

bool InitMachine::run() {
  const std::uint64_t before = serial_;
  while (!due_.empty()) {
    InitRecord* record = registry_.stored(due_.front());
    due_.pop_front();
    if (record == nullptr) continue;
    record->due = false;
    queue_retry(*record);
    settle();
  }
  return serial_ != before;
}

InitRecord::Feature* InitMachine::find(ActorId actor, std::string_view feature) {
  InitRecord* record = registry_.open(actor, false);
  return record != nullptr ? record->find(feature) : nullptr;
}

InitStep InitMachine::step_of(ActorId actor, const FeatureDefinition& feature, InitRank from, InitRank to) {
  return {front_, actor, feature.name, definitions_.name_of(from), definitions_.name_of(to)};
}

Gate InitMachine::ask(const FeatureDefinition& feature, const InitStep& step) {
  if (!feature.gate) return Gate::open();
  const ScopedValue calling(callbacks_, callbacks_ + 1);
  Gate answer = Gate::wait_for("its gate not to throw");
  call_game([&] { answer = feature.gate(step); });
  return answer;
}

bool InitMachine::step(ActorId actor, std::string_view name) {
  InitRecord::Feature* feature = find(actor, name);
  if (feature == nullptr || feature->stepping || feature->next() == 0) return false;
  const FeatureDefinition& definition = *feature->definition;
  const InitStep step = step_of(actor, definition, feature->rank, feature->next());
  // If a callback removed the feature and added it again, it is not `stepping`, and starts from the beginning.
  const auto still_there = [&] {
    feature = find(actor, definition.name);
    return feature != nullptr && feature->stepping;
  };

  feature->stepping = true;
  const Gate gate = ask(definition, step);
  if (gate && definition.handler && still_there()) {
    const ScopedValue calling(callbacks_, callbacks_ + 1);
    call_game([&] { definition.handler(step); });
  }
  if (!still_there()) return false;
  feature->stepping = false;
  if (!gate) return false;

  feature->before = std::exchange(feature->rank, feature->next());
  notices_.push_back({actor, &definition, feature->before, feature->rank, ++serial_});
  queue_retry(*registry_.stored(actor));
  deliver();
  return true;
}

bool InitMachine::advance(ActorId actor, std::string_view feature, bool to_the_end) {
  bool any = false;
  defer_exceptions([&] {
    any = step(actor, feature);
    for (bool more = any && to_the_end; more;) more = step(actor, feature);
    settle();
  });
  return any;
}

void InitMachine::queue_retry(InitRecord& record) {
  if (!std::exchange(record.moved, true)) moved_.push_back(record.actor);
}

void InitMachine::retry(std::span<const ActorId> actors) {
  for (const ActorId actor : actors) {
    if (InitRecord* record = registry_.open(actor, false)) queue_retry(*record);
  }
  settle();
}

/// Each step queues the actor again, so a feature that waits for a later one gets another turn.
void InitMachine::coordinate(ActorId actor) {
  InitRecord* record = registry_.stored(actor);
  if (record == nullptr) return;
  record->moved = false;
  registry_.reindex(*record);
  const FeatureDefinition* coordinator = record->coordinator();
  if (coordinator == nullptr) return;

  std::array<const FeatureDefinition*, InitStates::kMaxFeatures> turns;
  std::size_t count = 0;
  for (const InitRecord::Feature& feature : record->features) {
    if (feature.definition != coordinator) turns[count++] = feature.definition;
  }
  turns[count++] = coordinator;
  for (const FeatureDefinition* feature : std::span(turns).first(count)) {
    for (bool more = true; more;) more = step(actor, feature->name);
  }
}

void InitMachine::deliver() {
  if (callbacks_ > 0) return;
  ++callbacks_;
  while (!notices_.empty()) {
    const InitNotice notice = notices_.front();
    notices_.pop_front();
    const InitRecord* record = registry_.stored(notice.actor);
    if (record == nullptr) continue;
    const PoolId pool = record->pool;
    if (const auto own = record->listeners) own->call(0, notice);
    listeners_.call(pool.key(), notice);
    listeners_.call(PoolId().key(), notice);
  }
  --callbacks_;
}

void InitMachine::settle() {
  if (callbacks_ > 0) return;
  defer_exceptions([this] {
    for (deliver(); !moved_.empty(); deliver()) {
      const ActorId actor = moved_.front();
      moved_.pop_front();
      coordinate(actor);
    }
  });
}

Result<Subscription> InitMachine::listen(const InitFilter& filter, std::function<void(const InitStep&)> callback) {
  if (!callback) return Error{ErrorCode::invalid_argument, "a listener needs a callback"};
  const InitRank rank = definitions_.rank_of(filter.state);
  if (rank == 0 && !filter.state.empty()) return Error{ErrorCode::invalid_argument, definitions_.unknown(filter.state)};
  InitRecord* record = filter.actor ? registry_.open(filter.actor, true) : nullptr;
  if (filter.actor && record == nullptr) return Error{ErrorCode::stale_id, "the actor to listen to is not active"};
  if (record != nullptr && filter.pool && filter.pool != record->pool) {
    return Error{ErrorCode::invalid_argument,
                 "the actor to listen to is not of the filter's pool: give one of the two"};
  }
  definitions_.fix_chain();

  const std::uint64_t serial = ++serial_;
  auto hear = [this, serial, rank, name = std::string(filter.feature),
               call = std::move(callback)](const InitNotice& notice) {
    if (is_init_news(notice, serial, name, rank) && registry_.open(notice.actor, false) != nullptr) {
      call(step_of(notice.actor, *notice.feature, notice.from, notice.to));
    }
  };
  if (record != nullptr && !record->listeners) record->listeners = std::make_shared<Listeners<InitNotice>>();
  Subscription subscription = record != nullptr ? record->listeners->add(0, std::move(hear))
                                                : listeners_.add(filter.pool.key(), std::move(hear));
  if (filter.if_reached) replay(filter, serial);
  return subscription;
}

/// Tells a new listener of the latest step of each feature.
void InitMachine::replay(const InitFilter& filter, std::uint64_t serial) {
  std::vector<ActorId> actors;
  if (filter.actor) {
    actors.push_back(filter.actor);
  } else {
    for (const auto& [key, record] : registry_.records()) {
      if (!filter.pool || record.pool == filter.pool) actors.push_back(record.actor);
    }
    std::ranges::sort(actors);
  }
  for (const ActorId actor : actors) {
    for (const InitRecord::Feature& feature : registry_.stored(actor)->features) {
      if (feature.rank != 0)
        notices_.push_back({actor, feature.definition, feature.before, feature.rank, serial, true});
    }
  }
  settle();
}

}  // namespace tidepool::detail
