// Random operations on lists and reliable events, through the public API, and what was true of each.
#pragma once

#include <map>

#include "tidepool/world.hpp"

namespace tidepool::testing {

struct LedgerEntry {
  int value = 0;
  std::string padding{};  ///< Large enough that a list soon takes several pages.
};

/// The lists and the event that a `Ledger` works with.
struct LedgerSchema {
  /// Each of the pools gets a public list and an owner-only one, and so do players.
  LedgerSchema(Schema& schema, const std::vector<PoolId>& pools);

  struct OfPool {
    PoolId pool;
    List<LedgerEntry> open, secret;
  };

  std::vector<OfPool> of_pools;
  PlayerList<LedgerEntry> open, secret;
  WorldList<LedgerEntry> of_world;
  ServerEvent<LedgerEntry> event;
};

class Ledger {
 public:
  struct Item {
    ActorId holder{};  ///< A player's id as an actor's, or null for the world.
    ListId list{};
    bool secret = false;
    std::map<Tick, int> values{};
    std::optional<Tick> removed{};  ///< By itself, rather than with its holder.
  };

  /// An event, whose value is its place among these.
  struct Sent {
    Tick tick = 0;
    ActorId about{};
  };

  Ledger(World& world, LedgerSchema schema, std::uint64_t seed)
      : world_(world), schema_(std::move(schema)), random_(seed) {}

  /// One tick's operations.
  void step();

  [[nodiscard]] const LedgerSchema& schema() const { return schema_; }
  [[nodiscard]] const std::map<ItemId, Item>& items() const { return items_; }
  [[nodiscard]] const std::vector<Sent>& sent() const { return sent_; }

 private:
  void operate(const ListRef<LedgerEntry>& list, const Item& blank);
  void operate_on_actor();
  void operate_on_player();

  World& world_;
  LedgerSchema schema_;
  Random random_;
  std::map<ItemId, Item> items_;
  std::vector<Sent> sent_;
};

}  // namespace tidepool::testing
