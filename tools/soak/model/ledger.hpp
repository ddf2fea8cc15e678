// Random operations on lists and events of the soak's own, through the public API, and a record of the events.
#pragma once

#include <deque>

#include "tidepool/world.hpp"

namespace tidepool::testing {

/// The name of everything that the soak adds to a game starts with this.
inline constexpr std::string_view kOwnPrefix = "soak_";
inline constexpr const char* kOwnEvent = "soak_event";
inline constexpr const char* kOwnUnreliableEvent = "soak_blip";

struct LedgerEntry {
  std::int64_t value = 0;
  std::string padding{};  ///< Large enough that a list soon takes several pages.
};

/// The lists and events that a `Ledger` works with.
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
  ServerEvent<LedgerEntry> event, blip;
};

struct SentEvent {
  std::int64_t number = 0;  ///< Its `value`. They count up.
  Tick tick = 0;
  ActorId about{};
  PlayerId only{};
  bool reliable = true;
};

/// It never changes an item in the tick in which it removes it.
class Ledger {
 public:
  Ledger(World& world, LedgerSchema schema, std::uint64_t seed)
      : world_(world), schema_(std::move(schema)), random_(seed) {}

  /// One tick's operations.
  void step();
  void forget_before(Tick tick);

  /// Oldest first.
  [[nodiscard]] const std::deque<SentEvent>& sent() const { return sent_; }

 private:
  void operate(const ListRef<LedgerEntry>& list);
  void operate_on_actor();
  void operate_on_player();
  /// `send` takes the kind and the event.
  template <class Send>
  void send_event(ActorId about, PlayerId only, const Send& send);

  World& world_;
  LedgerSchema schema_;
  Random random_;
  std::int64_t next_number_ = 0;
  std::deque<SentEvent> sent_;
};

}  // namespace tidepool::testing
