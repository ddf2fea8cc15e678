#include "tools/soak/model/list_workload.hpp"

#include "tools/soak/model/random_pick.hpp"

namespace tidepool::testing {
namespace {

constexpr std::uint32_t kLargestEntry = 1'000'000;
constexpr std::int64_t kLargestEventNumber = std::int64_t{1} << 40;

Members<WorkloadItem> entry_members(std::int64_t largest = kLargestEntry) {
  return {{&WorkloadItem::value, "value", {.max = static_cast<double>(largest)}},
          {&WorkloadItem::padding, "padding", {.max_length = 100}}};
}

}  // namespace

ListWorkloadSchema::ListWorkloadSchema(Schema& schema, const std::vector<PoolId>& pools)
    : public_list(schema.player_list<WorkloadItem>("soak_open", entry_members(), {.max = 30})),
      owner_only(schema.player_list<WorkloadItem>("soak_secret", entry_members(), {.max = 30, .owner_only = true})),
      of_world(schema.world_list<WorkloadItem>("soak_open", entry_members(), {.max = 40})),
      event(schema.server_event<WorkloadItem>(kSoakEvent, entry_members(kLargestEventNumber))),
      unreliable_event(schema.server_event<WorkloadItem>(kSoakUnreliableEvent, entry_members(kLargestEventNumber),
                                                         {.reliable = false})) {
  for (const PoolId pool : pools) {
    of_pools.push_back(
        {pool, schema.list<WorkloadItem>(pool, "soak_open", entry_members(), {.max = 30}),
         schema.list<WorkloadItem>(pool, "soak_secret", entry_members(), {.max = 4, .owner_only = true})});
  }
}

void ListWorkload::operate(const ListRef<WorkloadItem>& list) {
  const auto fresh = [&] { return WorkloadItem{random_.below(kLargestEntry), std::string(random_.below(20), 'x')}; };
  if (random_.chance(0.05)) list.clear();
  for (const auto [id, entry] : list) {
    if (random_.chance(0.1)) {
      list.remove(id);
    } else if (random_.chance(0.2)) {
      list.change(id, fresh());
    }
  }
  // Adding to a full list fails, and that case is tested on purpose.
  for (std::uint32_t count = random_.below(random_.chance(0.05) ? 25 : 3); count > 0; --count) (void)list.add(fresh());
}

template <class Send>
void ListWorkload::send_event(ActorId about, PlayerId only, const Send& send) {
  const bool reliable = random_.chance(0.7);
  if (!send(reliable ? schema_.event : schema_.unreliable_event, WorkloadItem{next_number_})) return;
  sent_.push_back({next_number_++, world_.tick(), about, only, reliable});
}

void ListWorkload::operate_on_actor() {
  const auto& lists = pick(schema_.of_pools, random_);
  const std::optional<Actor> actor = pick_from_range(world_.actors(lists.pool), random_);
  if (!actor) return;
  operate(actor->list(random_.chance(0.4) ? lists.owner_only : lists.public_list));
  const std::optional<Player> only = random_.chance(0.2) ? pick_from_range(world_.players(), random_) : std::nullopt;
  send_event(actor->id(), only ? only->id() : PlayerId(), [&](const auto& kind, const WorkloadItem& event) {
    return only ? actor->send_to(only->id(), kind, event) : actor->send(kind, event);
  });
}

void ListWorkload::operate_on_player() {
  const std::optional<Player> player = pick_from_range(world_.players(), random_);
  if (!player) return;
  operate(player->list(random_.chance(0.5) ? schema_.owner_only : schema_.public_list));
  send_event({}, player->id(), [&](const auto& kind, const WorkloadItem& event) { return player->send(kind, event); });
}

void ListWorkload::step() {
  operate_on_actor();
  if (random_.chance(0.1)) operate_on_player();
  if (!random_.chance(0.1)) return;
  operate(world_.list(schema_.of_world));
  send_event({}, {}, [&](const auto& kind, const WorkloadItem& event) { return world_.send(kind, event); });
}

void ListWorkload::forget_before(Tick tick) {
  while (!sent_.empty() && sent_.front().tick < tick) sent_.pop_front();
}

}  // namespace tidepool::testing
