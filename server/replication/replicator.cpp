#include "server/replication/replicator.hpp"

#include "server/world/players.hpp"

namespace tidepool::detail {
namespace {

constexpr Tick kTicksBetweenSorts = 64;
constexpr std::size_t kFeedsAhead = 4;

}  // namespace

Replicator::Replicator(WorldState& world, const ServerSettings& settings)
    : world_(world),
      settings_(settings),
      pages_(world.catalog(), settings),
      publisher_(world, pages_, satellites_),
      courier_(world.event_queue(), settings.max_players),
      shared_{world.catalog(), pages_.scratch(), [this](PlayerId player) { return focus_of(player); },
              pages_.grid().radius()} {
  Room room{.readers = std::min<std::size_t>(settings.max_players, Room::kMostReaders)};
  for (std::size_t number = 0; number < world.catalog().pool_count(); ++number) {
    const Archetype& pool = world.catalog().pool(number);
    const PoolStats slots = world.pool(pool).stats();
    const std::size_t rows =
        std::min({std::size_t{slots.active} + slots.sleeping, Room::kMostRows, Room::kMostLives - room.lives});
    publisher_.reserve(pool, rows);
    room.lives += rows;
    room.actors += pool.is_actor() ? rows : 0;
    room.holders += pool.lists.empty() ? 0 : rows;
    room.lists += pool.lists.size() * rows;
  }
  pages_.reserve(room);
  satellites_.reserve(room);
  publisher_.reserve(room);
  shared_.due.reserve(Room::kHandles);
  shared_.farewells.reserve(ClientReplicator::kFarewellBytes);
}

ClientReplicator& Replicator::open(PlayerId player, PacketSink& sink, std::size_t max_bytes) {
  Entity* entity = world_.find_player(player);
  if (entity == nullptr) fail("a feed was opened for a player who is not in the world");
  ClientReplicator& feed =
      recipients_.emplace_back(std::make_unique<Recipient>(player, *entity, sink, max_bytes, *this))->feed;
  courier_.add(feed);
  return feed;
}

void Replicator::close(ClientReplicator& feed) {
  courier_.remove(feed);
  satellites_.forget(feed);
  std::erase_if(recipients_, [&](const auto& recipient) { return &recipient->feed == &feed; });
}

ClientReplicator& Replicator::open_witness(PacketSink& sink) {
  ServerSettings boundless = settings_;
  boundless.budget_bytes_per_second = 0;
  boundless.congestion_control = false;
  boundless.far_distance = 0;
  witness_ = std::make_unique<ClientReplicator>(PlayerId(), sink, kMaxDatagramBytes, boundless, shared_);
  witness_->set_paused(false);
  pages_.admit_witness(*witness_);
  courier_.set_witness(witness_.get());
  return *witness_;
}

void Replicator::close_witness() {
  pages_.dismiss_witness();
  courier_.set_witness(nullptr);
  witness_.reset();
}

std::uint64_t Replicator::bytes_of(const Archetype& pool) const {
  const std::vector<std::uint64_t>& bits = shared_.scratch.pool_bits;
  std::uint64_t sum = bits[pool.number];
  for (const Archetype* list : pool.lists) sum += bits[list->number];
  return sum / 8;
}

Focus Replicator::focus_of(PlayerId id) {
  const Entity* player = world_.find_player(id);
  if (player == nullptr) return {};
  const Entity* pawn = world_.find_actor(ActorId(player->words[kPawnWord]));
  if (pawn == nullptr) pawn = world_.find_actor(player->player->follows);
  return {player->player->viewpoint, pawn != nullptr ? publisher_.replicas().of(*pawn).page_for(id) : nullptr};
}

void Replicator::prefetch_feeds() const {
  for (std::size_t i = 0; i < recipients_.size() + kFeedsAhead; ++i) {
    if (i < recipients_.size()) prefetch(&recipients_[i]->feed, ClientReplicator::kBusyBytes);
    if (i >= kFeedsAhead) recipients_[i - kFeedsAhead]->feed.prefetch_for_ack();
  }
}

void Replicator::look_around(Tick now) {
  for (std::size_t i = 0; i < recipients_.size(); ++i) {
    if (i + 2 * kFeedsAhead < recipients_.size()) {
      prefetch(recipients_[i + 2 * kFeedsAhead].get(), 2 * kCacheLine);
      prefetch(&recipients_[i + 2 * kFeedsAhead]->viewer);
    }
    if (i + kFeedsAhead < recipients_.size()) {
      prefetch(recipients_[i + kFeedsAhead]->player, sizeof(Entity));
      prefetch(recipients_[i + kFeedsAhead]->state, 2 * kCacheLine);
    }
    Recipient& recipient = *recipients_[i];
    Entity& player = *recipient.player;
    if (!player.active || player.id.bits() != recipient.feed.player().bits()) continue;
    // In the tick in which a match ends, those who were in it still look on.
    const bool looks = std::exchange(recipient.was_in_match, player.player->entered) || player.player->entered;
    if (looks) {
      recipient.viewer.look(update_viewpoint(player), player.own_team, now);
    } else {
      recipient.viewer.close_eyes(now);
    }
    recipient.feed.set_blind(!looks);
  }
}

void Replicator::replicate() {
  const Tick now = world_.tick();
  shared_.reliable_tick = world_.match_ended();
  publisher_.publish(world_.changed(), now);
  courier_.address(publisher_.replicas());
  publisher_.end_lives();
  pages_.seal(now);
  // Neighbours read the same pages, which are still in the cache if they are served one after another.
  if (now % kTicksBetweenSorts == 0) {
    std::ranges::sort(recipients_, {}, [](const auto& recipient) {
      return std::pair(recipient->viewer.whereabouts(), recipient->feed.player());
    });
  }
  look_around(now);
  satellites_.settle(now);
  courier_.deliver(now);
  for (std::size_t i = 0; i < recipients_.size(); ++i) {
    if (i + 2 < recipients_.size()) prefetch(&recipients_[i + 2]->feed, ClientReplicator::kBusyBytes);
    if (i + 1 < recipients_.size()) recipients_[i + 1]->feed.prefetch();
    recipients_[i]->feed.send(now);
  }
  if (witness_) witness_->send(now);
  world_.stats().dropped_events += std::exchange(shared_.stats.dropped_events, 0);
}

}  // namespace tidepool::detail
