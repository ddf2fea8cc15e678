// Changes the soak's own lists and sends its own events at random, and keeps a log of the events for the auditors.
#pragma once

#include <deque>

#include "tidepool/world.hpp"

namespace tidepool::testing {

/// The name of everything that the soak adds to a game starts with this.
inline constexpr std::string_view kSoakPrefix = "soak_";
inline constexpr const char* kSoakEvent = "soak_event";
inline constexpr const char* kSoakUnreliableEvent = "soak_blip";

struct WorkloadItem {
  std::int64_t value = 0;
  std::string padding{};  ///< Large enough that a list soon takes several pages.
};

/// The lists and events that a `ListWorkload` uses.
struct ListWorkloadSchema {
  /// Each of the pools gets a public list and an owner-only one, and so do players.
  ListWorkloadSchema(Schema& schema, const std::vector<PoolId>& pools);

  struct OfPool {
    PoolId pool;
    List<WorkloadItem> public_list, owner_only;
  };

  std::vector<OfPool> of_pools;
  PlayerList<WorkloadItem> public_list, owner_only;
  WorldList<WorkloadItem> of_world;
  ServerEvent<WorkloadItem> event, unreliable_event;
};

struct SentEvent {
  std::int64_t number = 0;  ///< The event's `value`. Numbers count up.
  Tick tick = 0;
  ActorId about{};
  PlayerId only{};
  bool reliable = true;
};

/// Works through the public API, and never changes an item in the tick in which it removes it.
class ListWorkload {
 public:
  ListWorkload(World& world, ListWorkloadSchema schema, std::uint64_t seed)
      : world_(world), schema_(std::move(schema)), random_(seed) {}

  /// Does one tick's operations.
  void step();
  void forget_before(Tick tick);

  /// Oldest first.
  [[nodiscard]] const std::deque<SentEvent>& sent() const { return sent_; }

 private:
  void operate(const ListRef<WorkloadItem>& list);
  void operate_on_actor();
  void operate_on_player();
  /// `send` is called with the event's handle and its members.
  template <class Send>
  void send_event(ActorId about, PlayerId only, const Send& send);

  World& world_;
  ListWorkloadSchema schema_;
  Random random_;
  std::int64_t next_number_ = 0;
  std::deque<SentEvent> sent_;
};

}  // namespace tidepool::testing
