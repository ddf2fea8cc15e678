#include "tests/soak/ledger.hpp"

namespace tidepool::testing {
namespace {

constexpr std::uint32_t kLargestEntry = 1'000'000;

Members<LedgerEntry> entry_members() {
  return {{&LedgerEntry::value, "value", {.max = kLargestEntry}},
          {&LedgerEntry::padding, "padding", {.max_length = 100}}};
}

template <class View>
std::optional<View> any_of_range(const Range<View>& range, Random& random) {
  std::optional<View> chosen;
  std::uint32_t count = 0;
  for (const View view : range) {
    if (random.below(++count) == 0) chosen = view;
  }
  return chosen;
}

}  // namespace

LedgerSchema::LedgerSchema(Schema& schema, const std::vector<PoolId>& pools)
    : open(schema.player_list<LedgerEntry>("open", entry_members())),
      secret(schema.player_list<LedgerEntry>("secret", entry_members(), {.owner_only = true})),
      of_world(schema.world_list<LedgerEntry>("open", entry_members(), {.max = 40})),
      event(schema.server_event<LedgerEntry>("event", entry_members())) {
  for (const PoolId pool : pools) {
    of_pools.push_back({pool, schema.list<LedgerEntry>(pool, "open", entry_members(), {.max = 30}),
                        schema.list<LedgerEntry>(pool, "secret", entry_members(), {.max = 4, .owner_only = true})});
  }
}

void Ledger::operate(const ListRef<LedgerEntry>& list, const Item& blank) {
  const auto fresh = [&] {
    return LedgerEntry{static_cast<int>(random_.below(kLargestEntry)), std::string(random_.below(20), 'x')};
  };
  const bool clears = random_.chance(0.05);
  for (const auto [id, entry] : list) {
    if (clears || random_.chance(0.1)) {
      if (!clears) list.remove(id);
      items_.at(id).removed = world_.tick();
    } else if (const LedgerEntry next = fresh(); random_.chance(0.2) && list.change(id, next)) {
      items_.at(id).values[world_.tick()] = next.value;
    }
  }
  if (clears) list.clear();
  for (std::uint32_t count = random_.below(random_.chance(0.05) ? 25 : 3); count > 0; --count) {
    const LedgerEntry entry = fresh();
    if (const auto id = list.add(entry)) items_.emplace(*id, blank).first->second.values[world_.tick()] = entry.value;
  }
}

void Ledger::operate_on_actor() {
  const auto& lists = schema_.of_pools[random_.below(static_cast<std::uint32_t>(schema_.of_pools.size()))];
  const std::optional<Actor> actor = any_of_range(world_.actors(lists.pool), random_);
  if (!actor) return;
  const bool secret = random_.chance(0.4);
  const List<LedgerEntry>& list = secret ? lists.secret : lists.open;
  operate(actor->list(list), {actor->id(), list, secret});
  if (actor->send(schema_.event, {static_cast<int>(sent_.size())})) sent_.push_back({world_.tick(), actor->id()});
}

void Ledger::operate_on_player() {
  const std::optional<Player> player = any_of_range(world_.players(), random_);
  if (!player) return;
  const bool secret = random_.chance(0.5);
  const PlayerList<LedgerEntry>& list = secret ? schema_.secret : schema_.open;
  operate(player->list(list), {ActorId(player->id().bits()), list, secret});
}

void Ledger::step() {
  operate_on_actor();
  if (random_.chance(0.1)) operate_on_player();
  if (!random_.chance(0.1)) return;
  operate(world_.list(schema_.of_world), {.list = schema_.of_world});
  if (world_.send(schema_.event, {static_cast<int>(sent_.size())})) sent_.push_back({.tick = world_.tick()});
}

}  // namespace tidepool::testing
