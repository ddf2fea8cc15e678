#include "tools/bots/eyes.hpp"

#include <utility>

#include "tools/shared/stock_names.hpp"

namespace tidepool::apps {

void Eyes::look() {
  if (std::exchange(mesh_, client_.match().mesh) != client_.match().mesh) {
    auto walls = make_geometry(*mesh_);
    walls_ = walls ? *walls : nullptr;
  }
  const std::string health_name = health_field(*client_.manifest());
  const auto note_fighter = [&](const ActorView& actor, PlayerId owner, Team team) {
    const Value health = actor.value(health_name);
    if (const auto* left = std::get_if<std::int64_t>(&health); left != nullptr && *left > 0)
      fighters_.push_back({actor.transform().position, actor.velocity(), owner, team});
  };
  fighters_.clear();
  pickups_.clear();
  for (const PoolDesc& pool : client_.manifest()->pools) {
    if (pool.kind != PoolKind::ai && pool.layer != "pickup") continue;
    for (const ActorView& actor : client_.actors(PoolId(pool.name))) {
      if (pool.kind == PoolKind::ai) note_fighter(actor, actor.owner(), 0);
      if (pool.layer == "pickup") pickups_.push_back({actor.transform().position});
    }
  }
  for (const PlayerView& player : client_.players()) {
    if (const auto pawn = player.pawn()) note_fighter(*pawn, player.id(), player.team());
  }
}

}  // namespace tidepool::apps
