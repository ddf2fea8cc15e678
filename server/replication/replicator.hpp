// Replication as its user sees it: a world in, packets out. It knows nothing of sockets.
#pragma once

#include "server/replication/courier.hpp"
#include "server/replication/publisher.hpp"
#include "server/replication/viewer.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

class Replicator {
 public:
  Replicator(WorldState& world, const ServerSettings& settings);

  /// Starts to replicate to a player. `sink` must last until `close`.
  Feed& open(PlayerId player, PacketSink& sink, std::size_t max_bytes);
  void close(Feed& feed);
  /// Starts to replicate everything, with no budget, before the first tick. There is one at most.
  Feed& open_witness(PacketSink& sink);
  void close_witness();

  /// Before a tick's acks come, each of which would otherwise wait for memory alone.
  void prefetch_feeds() const;
  /// Commits the world's tick and sends it.
  void replicate();

  [[nodiscard]] const FeedStats& stats() const { return shared_.stats; }
  /// As in `Server::traffic`, for the lives of a pool and the items of their lists.
  [[nodiscard]] std::uint64_t bytes_of(const Archetype& pool) const;

 private:
  struct Recipient {
    Recipient(PlayerId id, Life& life, PacketSink& sink, std::size_t max_bytes, Replicator& owner)
        : player(&life),
          state(life.player.get()),
          feed(id, sink, max_bytes, owner.settings_, owner.shared_),
          viewer(owner.pages_, feed, owner.world_.tick()) {}

    Life* player;  ///< Until its id is no longer the feed's.
    const PlayerState* state;
    bool was_in_match = false;
    Feed feed;
    Viewer viewer;
  };

  Focus focus_of(PlayerId id);
  void look_around(Tick now);

  WorldState& world_;
  ServerSettings settings_;
  PageTable pages_;
  Satellites satellites_{pages_};
  Publisher publisher_;
  Courier courier_;
  Feed::Shared shared_;
  std::vector<std::unique_ptr<Recipient>> recipients_;
  std::unique_ptr<Feed> witness_;
};

}  // namespace tidepool::detail
