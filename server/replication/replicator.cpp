#include "server/replication/replicator.hpp"

#include "server/world/players.hpp"

namespace tidepool::detail {
namespace {

constexpr Tick kTicksBetweenSorts = 64;
constexpr std::size_t kClientsAhead = 4;

}  // namespace

Replicator::Replicator(WorldState& world, const ServerSettings& settings, std::size_t workers)
    : world_(world),
      settings_(settings),
      pages_(world.catalog(), settings),
      publisher_(world, pages_, dependents_),
      event_router_(world.event_queue(), settings.player_slots()),
      workers_(workers,
               {world.catalog(), pages_.scratch(), [this](PlayerId player) { return focus_of(player); },
                pages_.grid().radius()},
               [this](PacketWorkers::Lane& lane) { send_lane(lane); }) {
  world.replicated_position = [this](const Entity& actor) {
    const Replica& replica = publisher_.replicas().make(actor.id.pool_number(), actor.row);
    return world_.catalog().space().position_at(replica.shared.motion.position, world_.tick() - 1);
  };
  // One of many matches takes only the memory that it turns out to need, which for a few players is far less.
  if (!settings.match.empty()) return;
  ReserveSizes sizes{.readers = std::min<std::size_t>(settings.max_players, ReserveSizes::kMostReaders)};
  for (std::size_t number = 0; number < world.catalog().pool_count(); ++number) {
    const Archetype& pool = world.catalog().pool(number);
    const PoolStats slots = world.pool(pool).stats();
    const std::size_t rows = std::min({std::size_t{slots.active} + slots.sleeping, ReserveSizes::kMostRows,
                                       ReserveSizes::kMostEntities - sizes.entities});
    publisher_.reserve(pool, rows);
    sizes.entities += rows;
    sizes.actors += pool.is_actor() ? rows : 0;
    sizes.holders += pool.lists.empty() ? 0 : rows;
    sizes.lists += pool.lists.size() * rows;
  }
  pages_.reserve(sizes);
  dependents_.reserve(sizes);
  publisher_.reserve(sizes);
}

ClientReplicator& Replicator::open(PlayerId player, PacketSink& sink, std::size_t max_bytes) {
  Entity* entity = world_.find_player(player);
  if (entity == nullptr) fail("replication was opened for a player who is not in the world");
  PacketWorkers::Lane& lane = *std::ranges::min_element(workers_.lanes(), {}, &PacketWorkers::Lane::clients);
  ++lane.clients;
  ClientReplicator& replicator =
      recipients_.emplace_back(std::make_unique<Recipient>(player, *entity, sink, max_bytes, lane, *this))->replicator;
  event_router_.add(replicator);
  return replicator;
}

void Replicator::close(ClientReplicator& replicator) {
  event_router_.remove(replicator);
  dependents_.forget(replicator);
  const auto recipient = std::ranges::find(recipients_, &replicator, [](const auto& one) { return &one->replicator; });
  --(*recipient)->lane.clients;
  recipients_.erase(recipient);
}

ClientReplicator& Replicator::open_observer(PacketSink& sink) {
  ServerSettings unlimited = settings_;
  unlimited.budget_bytes_per_second = 0;
  unlimited.congestion_control = false;
  unlimited.far_distance = 0;
  observer_ = std::make_unique<ClientReplicator>(PlayerId(), sink, kMaxDatagramBytes, unlimited,
                                                 workers_.lanes().front().context);
  observer_->set_paused(false);
  pages_.add_observer(*observer_);
  event_router_.set_observer(observer_.get());
  return *observer_;
}

void Replicator::close_observer() {
  pages_.remove_observer();
  event_router_.set_observer(nullptr);
  observer_.reset();
}

std::uint64_t Replicator::bytes_of(const Archetype& pool) const {
  const std::vector<std::uint64_t>& bits = workers_.lanes().front().context.scratch.pool_bits;
  std::uint64_t sum = bits[pool.number];
  for (const Archetype* list : pool.lists) sum += bits[list->number];
  return sum / 8;
}

Focus Replicator::focus_of(PlayerId id) {
  Entity* player = world_.find_player(id);
  if (player == nullptr) return {};
  player = &viewer_of(*player);
  const Entity* pawn = world_.find_actor(ActorId(player->words[kPawnWord]));
  if (pawn == nullptr) pawn = world_.find_actor(player->player->follows);
  return {player->player->viewpoint,
          pawn != nullptr ? publisher_.replicas().of(*pawn).page_for(player->owner) : nullptr};
}

void Replicator::prefetch_clients() const {
  for (std::size_t i = 0; i < recipients_.size() + kClientsAhead; ++i) {
    if (i < recipients_.size()) prefetch(&recipients_[i]->replicator, ClientReplicator::kBusyBytes);
    if (i >= kClientsAhead) recipients_[i - kClientsAhead]->replicator.prefetch_for_ack();
  }
}

void Replicator::update_interest(Tick now) {
  for (std::size_t i = 0; i < recipients_.size(); ++i) {
    if (i + 2 * kClientsAhead < recipients_.size()) {
      prefetch(recipients_[i + 2 * kClientsAhead].get(), 2 * kCacheLine);
      prefetch(&recipients_[i + 2 * kClientsAhead]->interest);
    }
    if (i + kClientsAhead < recipients_.size()) {
      prefetch(recipients_[i + kClientsAhead]->player, sizeof(Entity));
      prefetch(recipients_[i + kClientsAhead]->state, 2 * kCacheLine);
    }
    Recipient& recipient = *recipients_[i];
    Entity& player = *recipient.player;
    if (!player.active || player.id.bits() != recipient.replicator.player().bits()) continue;
    // In the tick in which a match ends, those who were in it still see it.
    const bool in_match = std::exchange(recipient.was_in_match, player.player->entered) || player.player->entered;
    Entity& viewer = viewer_of(player);
    if (viewer.owner != std::exchange(recipient.viewer, viewer.owner))
      pages_.set_viewer(recipient.replicator, viewer.owner, now);
    if (in_match) {
      recipient.interest.update(update_viewpoint(viewer), viewer.own_team, now);
    } else {
      recipient.interest.clear(now);
    }
    recipient.replicator.set_outside_level(!in_match);
  }
}

void Replicator::send_lane(PacketWorkers::Lane& lane) {
  const Tick now = world_.tick();
  for (std::size_t i = 0; i < recipients_.size(); ++i) {
    const auto in_lane = [&](std::size_t at) { return at < recipients_.size() && &recipients_[at]->lane == &lane; };
    if (i + 2 < recipients_.size()) prefetch(recipients_[i + 2].get(), kCacheLine + ClientReplicator::kBusyBytes);
    if (in_lane(i + 1)) recipients_[i + 1]->replicator.prefetch();
    if (in_lane(i)) recipients_[i]->replicator.send(now);
  }
}

void Replicator::gather_stats() {
  for (PacketWorkers::Lane& lane : workers_.lanes()) {
    const ReplicationStats more = std::exchange(lane.context.stats, {});
    stats_.lost_packets += more.lost_packets;
    stats_.repairs += more.repairs;
    stats_.deferred_frames += more.deferred_frames;
    world_.stats().dropped_events += more.dropped_events;
  }
}

void Replicator::replicate() {
  const Tick now = world_.tick();
  for (PacketWorkers::Lane& lane : workers_.lanes()) lane.context.reliable_tick = world_.match_ended();
  publisher_.publish(world_.changed(), now);
  event_router_.address(publisher_.replicas());
  publisher_.end_entities();
  pages_.encode_deltas(now);
  // Neighbours read the same pages, which are still in the cache if they are served one after another.
  if (now % kTicksBetweenSorts == 0) {
    std::ranges::sort(recipients_, {}, [](const auto& recipient) {
      return std::pair(recipient->interest.locality(), recipient->replicator.player());
    });
  }
  update_interest(now);
  dependents_.settle(now);
  event_router_.deliver(now);
  workers_.run();
  if (observer_) observer_->send(now);
  gather_stats();
}

}  // namespace tidepool::detail
