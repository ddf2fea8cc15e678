// Takes one tick's events to the clients that are to get them.
#pragma once

#include "server/replication/client_replicator.hpp"
#include "server/replication/replica.hpp"
#include "server/replication/room.hpp"
#include "server/world/event_queue.hpp"

namespace tidepool::detail {

class EventRouter {
 public:
  EventRouter(const EventQueue& event_queue, std::uint32_t max_players)
      : event_queue_(event_queue), feeds_(max_players + 1) {
    pages_.reserve(2 * Room::kEvents);
    recipients_.reserve(2 * std::size_t{max_players});
  }

  void add(ClientReplicator& feed) { feeds_[feed.player().index()] = &feed; }
  void remove(const ClientReplicator& feed);
  /// It gets every event but those for one player. Null is none.
  void set_witness(ClientReplicator* feed) { feeds_.back() = feed; }

  /// Notes the pages that list each event's actor, while those that have ended are still listed.
  void address(Replicas& replicas);
  /// Once every viewer has looked.
  void deliver(Tick now);

 private:
  /// Leaves the readers of one event's pages in `recipients_`, each once.
  void gather_readers(std::size_t& next_page);

  const EventQueue& event_queue_;
  std::vector<ClientReplicator*> feeds_;  ///< By the player's index, and then the witness. Null for none.
  std::vector<const Page*> pages_;        ///< For each event about an actor: its pages, then null.
  std::vector<ClientReplicator*> recipients_;
};

}  // namespace tidepool::detail
