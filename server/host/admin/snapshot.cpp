#include "server/host/admin/snapshot.hpp"

#include "tidepool/levels.hpp"

namespace tidepool::detail {

Snapshot take_snapshot(const RunningServer& running, bool with_clients) {
  Server& server = running.server;
  World& world = server.world();
  Snapshot snapshot{.game = world.manifest().game,
                    .level = std::string(world.levels().name()),
                    .match = world.levels().match_number(),
                    .tick_rate = world.manifest().tick_rate,
                    .tick = world.tick() - 1,
                    .uptime = steady_now() - running.started,
                    .late_ticks = running.schedule.late(),
                    .dropped_ticks = running.schedule.dropped(),
                    .meter = running.meter,
                    .server = server.stats(),
                    .world = world.stats(),
                    .draining = server.draining(),
                    .recording = running.records,
                    .systems = world.system_times(),
                    .traffic = server.traffic()};
  if (const Error* error = server.recording_error()) snapshot.recording_error = *error;
  for (const PoolDesc& pool : world.manifest().pools) {
    const PoolOptions options{.kind = pool.kind,
                              .effect_system = pool.effect_system,
                              .asset = pool.asset,
                              .size = pool.size,
                              .max = pool.max_slots(),
                              .lifespan = pool.lifespan};
    snapshot.pools.push_back({{options, pool.name}, *world.pool_stats(PoolId(pool.name))});
  }
  if (!with_clients) return snapshot;
  for (ConnectionStats& connection : server.connections()) {
    const Player player = *world.find(connection.player);
    snapshot.clients.push_back(
        {std::move(connection), player.name(), player.team(), player.get(kPlayerPawn), player.entered()});
  }
  return snapshot;
}

}  // namespace tidepool::detail
