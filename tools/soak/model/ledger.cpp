#include "tools/soak/model/ledger.hpp"

#include "tools/soak/model/dice.hpp"

namespace tidepool::testing {
namespace {

constexpr std::uint32_t kLargestEntry = 1'000'000;
constexpr std::int64_t kLargestEventNumber = std::int64_t{1} << 40;

Members<LedgerEntry> entry_members(std::int64_t largest = kLargestEntry) {
  return {{&LedgerEntry::value, "value", {.max = static_cast<double>(largest)}},
          {&LedgerEntry::padding, "padding", {.max_length = 100}}};
}

}  // namespace

LedgerSchema::LedgerSchema(Schema& schema, const std::vector<PoolId>& pools)
    : open(schema.player_list<LedgerEntry>("soak_open", entry_members(), {.max = 30})),
      secret(schema.player_list<LedgerEntry>("soak_secret", entry_members(), {.max = 30, .owner_only = true})),
      of_world(schema.world_list<LedgerEntry>("soak_open", entry_members(), {.max = 40})),
      event(schema.server_event<LedgerEntry>(kOwnEvent, entry_members(kLargestEventNumber))),
      blip(schema.server_event<LedgerEntry>(kOwnUnreliableEvent, entry_members(kLargestEventNumber),
                                            {.reliable = false})) {
  for (const PoolId pool : pools) {
    of_pools.push_back(
        {pool, schema.list<LedgerEntry>(pool, "soak_open", entry_members(), {.max = 30}),
         schema.list<LedgerEntry>(pool, "soak_secret", entry_members(), {.max = 4, .owner_only = true})});
  }
}

void Ledger::operate(const ListRef<LedgerEntry>& list) {
  const auto fresh = [&] { return LedgerEntry{random_.below(kLargestEntry), std::string(random_.below(20), 'x')}; };
  if (random_.chance(0.05)) list.clear();
  for (const auto [id, entry] : list) {
    if (random_.chance(0.1)) {
      list.remove(id);
    } else if (random_.chance(0.2)) {
      list.change(id, fresh());
    }
  }
  // A full list refuses, which is one of the things to try.
  for (std::uint32_t count = random_.below(random_.chance(0.05) ? 25 : 3); count > 0; --count) (void)list.add(fresh());
}

template <class Send>
void Ledger::send_event(ActorId about, PlayerId only, const Send& send) {
  const bool reliable = random_.chance(0.7);
  if (!send(reliable ? schema_.event : schema_.blip, LedgerEntry{next_number_})) return;
  sent_.push_back({next_number_++, world_.tick(), about, only, reliable});
}

void Ledger::operate_on_actor() {
  const auto& lists = any_of(schema_.of_pools, random_);
  const std::optional<Actor> actor = any_of_range(world_.actors(lists.pool), random_);
  if (!actor) return;
  operate(actor->list(random_.chance(0.4) ? lists.secret : lists.open));
  const std::optional<Player> only = random_.chance(0.2) ? any_of_range(world_.players(), random_) : std::nullopt;
  send_event(actor->id(), only ? only->id() : PlayerId(), [&](const auto& kind, const LedgerEntry& event) {
    return only ? actor->send_to(only->id(), kind, event) : actor->send(kind, event);
  });
}

void Ledger::operate_on_player() {
  const std::optional<Player> player = any_of_range(world_.players(), random_);
  if (!player) return;
  operate(player->list(random_.chance(0.5) ? schema_.secret : schema_.open));
  send_event({}, player->id(), [&](const auto& kind, const LedgerEntry& event) { return player->send(kind, event); });
}

void Ledger::step() {
  operate_on_actor();
  if (random_.chance(0.1)) operate_on_player();
  if (!random_.chance(0.1)) return;
  operate(world_.list(schema_.of_world));
  send_event({}, {}, [&](const auto& kind, const LedgerEntry& event) { return world_.send(kind, event); });
}

void Ledger::forget_before(Tick tick) {
  while (!sent_.empty() && sent_.front().tick < tick) sent_.pop_front();
}

}  // namespace tidepool::testing
