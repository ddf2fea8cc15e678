// The entry point of replication: it turns a world's changes into each client's packets. It knows no sockets.
#pragma once

#include "server/replication/event_router.hpp"
#include "server/replication/interest_set.hpp"
#include "server/replication/packet_workers.hpp"
#include "server/replication/publisher.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

/// Owns the pages and a `ClientReplicator` for each client, and runs them once a tick.
class Replicator {
 public:
  Replicator(WorldState& world, const ServerSettings& settings, std::size_t workers = 0);

  /// Starts to replicate to a player. `sink` must last until `close`.
  ClientReplicator& open(PlayerId player, PacketSink& sink, std::size_t max_bytes);
  void close(ClientReplicator& replicator);
  /// Adds the one recording observer, which gets everything with no budget. Call it before the first tick.
  ClientReplicator& open_observer(PacketSink& sink);
  void close_observer();

  /// Call it before a tick's acks are read, each of which would otherwise have its own cache misses.
  void prefetch_clients() const;
  /// Commits the world's tick and sends it.
  void replicate();

  [[nodiscard]] const ReplicationStats& stats() const { return stats_; }
  /// The bytes sent for a pool's entities and their lists, as in `Server::traffic`.
  [[nodiscard]] std::uint64_t bytes_of(const Archetype& pool) const;

 private:
  struct Recipient {
    Recipient(PlayerId id, Entity& entity, PacketSink& sink, std::size_t max_bytes, PacketWorkers::Lane& own_lane,
              Replicator& owner)
        : player(&entity),
          state(entity.player.get()),
          viewer(id),
          lane(own_lane),
          holder(lane, sink),
          replicator(id, &lane == &owner.workers_.lanes().front() ? sink : holder, max_bytes, owner.settings_,
                     lane.context),
          interest(owner.pages_, replicator, owner.world_.tick()) {}

    Entity* player;  ///< Valid while its id is that of the replicator's player.
    const PlayerState* state;
    PlayerId viewer;  ///< A copy of the replicator's, which saves a cache miss.
    bool was_in_match = false;
    PacketWorkers::Lane& lane;
    PacketWorkers::HoldingSink holder;
    ClientReplicator replicator;
    InterestSet interest;
  };

  Focus focus_of(PlayerId id);
  void update_interest(Tick now);
  void send_lane(PacketWorkers::Lane& lane);
  void gather_stats();

  WorldState& world_;
  ServerSettings settings_;
  PageTable pages_;
  DependentRegions dependents_{pages_};
  Publisher publisher_;
  EventRouter event_router_;
  PacketWorkers workers_;
  ReplicationStats stats_;
  std::vector<std::unique_ptr<Recipient>> recipients_;
  std::unique_ptr<ClientReplicator> observer_;
};

}  // namespace tidepool::detail
