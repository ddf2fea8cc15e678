// Replication as its user sees it: a world in, packets out. It knows nothing of sockets.
#pragma once

#include "server/replication/event_router.hpp"
#include "server/replication/interest_set.hpp"
#include "server/replication/publisher.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

class Replicator {
 public:
  Replicator(WorldState& world, const ServerSettings& settings);

  /// Starts to replicate to a player. `sink` must last until `close`.
  ClientReplicator& open(PlayerId player, PacketSink& sink, std::size_t max_bytes);
  void close(ClientReplicator& feed);
  /// Starts to replicate everything, with no budget, before the first tick. There is one at most.
  ClientReplicator& open_witness(PacketSink& sink);
  void close_witness();

  /// Before a tick's acks come, each of which would otherwise wait for memory alone.
  void prefetch_feeds() const;
  /// Commits the world's tick and sends it.
  void replicate();

  [[nodiscard]] const ReplicationStats& stats() const { return shared_.stats; }
  /// As in `Server::traffic`, for the lives of a pool and the items of their lists.
  [[nodiscard]] std::uint64_t bytes_of(const Archetype& pool) const;

 private:
  struct Recipient {
    Recipient(PlayerId id, Entity& entity, PacketSink& sink, std::size_t max_bytes, Replicator& owner)
        : player(&entity),
          state(entity.player.get()),
          feed(id, sink, max_bytes, owner.settings_, owner.shared_),
          viewer(owner.pages_, feed, owner.world_.tick()) {}

    Entity* player;  ///< Until its id is no longer the feed's.
    const PlayerState* state;
    bool was_in_match = false;
    ClientReplicator feed;
    InterestSet viewer;
  };

  Focus focus_of(PlayerId id);
  void look_around(Tick now);

  WorldState& world_;
  ServerSettings settings_;
  PageTable pages_;
  DependentRegions satellites_{pages_};
  Publisher publisher_;
  EventRouter courier_;
  ClientReplicator::Shared shared_;
  std::vector<std::unique_ptr<Recipient>> recipients_;
  std::unique_ptr<ClientReplicator> witness_;
};

}  // namespace tidepool::detail
