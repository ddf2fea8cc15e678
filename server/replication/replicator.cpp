#include "server/replication/replicator.hpp"

#include "server/world/players.hpp"

namespace tidepool::detail {
namespace {

constexpr Tick kTicksBetweenSorts = 64;

}  // namespace

Replicator::Replicator(WorldState& world, const ServerSettings& settings)
    : world_(world),
      settings_(settings),
      pages_(world.catalog(), settings),
      publisher_(world.catalog(), pages_),
      shared_{world.catalog(), pages_.scratch()} {}

Feed& Replicator::open(PlayerId player, PacketSink& sink, std::size_t max_bytes) {
  return recipients_.emplace_back(std::make_unique<Recipient>(player, sink, max_bytes, *this))->feed;
}

void Replicator::close(const Feed& feed) {
  std::erase_if(recipients_, [&](const auto& recipient) { return &recipient->feed == &feed; });
}

void Replicator::replicate() {
  const Tick now = world_.tick();
  publisher_.publish(world_.changed(), now);
  pages_.seal(now);
  // Neighbours read the same pages, which are still in the cache if they are served one after another.
  if (now % kTicksBetweenSorts == 0) {
    std::ranges::sort(recipients_, {}, [](const auto& recipient) {
      return std::pair(recipient->viewer.whereabouts(), recipient->feed.player());
    });
  }
  for (std::size_t i = 0; i < recipients_.size(); ++i) {
    if (i + 2 < recipients_.size()) prefetch(recipients_[i + 2].get(), Feed::kBusyBytes);
    if (i + 1 < recipients_.size()) recipients_[i + 1]->feed.prefetch();
    const auto& recipient = recipients_[i];
    Life* player = world_.find_player(recipient->feed.player());
    if (player == nullptr) continue;
    recipient->viewer.look(update_viewpoint(*player), player->own_team, now);
    recipient->feed.send(now);
  }
}

}  // namespace tidepool::detail
