#include "tests/bench/trace_game.hpp"

namespace tidepool::bench {

TraceSchema::TraceSchema(std::uint32_t pool_size) {
  const std::array names = {"Player", "Enemy", "Bullet", "Effect"};
  for (std::size_t kind = 0; kind < names.size(); ++kind) {
    // How many there will be is not known without reading ahead, so the pools overflow as needed.
    pools[kind] = schema.pool(names[kind], {.size = pool_size, .max = limits::kMaxPoolSlots});
    health[kind] = schema.field<int>(pools[kind], "health", {.max = 100});
  }
}

void TraceRules::on_join(World& /*world*/, Player player) {
  const std::size_t trace_id = std::stoul(player.name());
  watchers_[trace_id].push_back(player.id());
  player.view_from(actors_[trace_id]);
}

void TraceRules::apply(World& world, const yardstick::Record& record) {
  const auto transform = [&] { return Transform{{record.x, record.y, record.z}, Quat::from_yaw(record.yaw)}; };
  const auto health = static_cast<int>(record.health);
  ActorId& id = actors_[record.id];
  if (record.op == yardstick::kActivate) {
    const auto actor = world.activate(game_.pools[record.kind], {.transform = transform()});
    if (!actor) return;
    actor->set(game_.health[record.kind], health);
    id = actor->id();
    if (record.id >= watchers_.size()) return;
    for (const PlayerId watcher : watchers_[record.id]) {
      if (const auto player = world.find(watcher)) player->view_from(id);
    }
  } else if (const auto actor = world.find(id)) {
    if (record.op == yardstick::kMove) {
      actor->set_transform(transform());
      return;
    }
    actor->set(game_.health[record.kind], health);
    if (record.op == yardstick::kDeactivate) actor->deactivate();
  }
}

void TraceRules::on_tick(World& world) {
  for (const yardstick::Record& record : records_) apply(world, record);
  records_ = {};
}

}  // namespace tidepool::bench
