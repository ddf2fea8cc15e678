// The admin routes that report how the server is doing.
#include "common/base/ticks.hpp"
#include "server/config/check_report.hpp"
#include "server/config/table_writer.hpp"
#include "server/host/admin/routes.hpp"
#include "tidepool/levels.hpp"
#include "tidepool/version.hpp"

namespace tidepool::detail {
namespace {

constexpr const char* kPlainText = "text/plain; charset=utf-8";
constexpr std::size_t kMostMapTriangles = 20'000;

std::optional<Snapshot> ask_for_snapshot(AdminContext& context, bool with_clients = false) {
  std::optional<Snapshot> snapshot;
  (void)context.tasks.run([&](RunningServer& running) { snapshot = take_snapshot(running, with_clients); });
  return snapshot;
}

Json describe_ticks(const Snapshot& now) {
  Json phases = Json::object();
  for (std::size_t phase = 0; phase < TickMeter::kPhases.size(); ++phase)
    phases[TickMeter::kPhases[phase]] = to_seconds(now.meter.phases()[phase].sum);
  return {{"count", now.meter.ticks()},
          {"late", now.late_ticks},
          {"dropped", now.dropped_ticks},
          {"seconds", std::move(phases)},
          {"worst_lately", to_seconds(now.meter.worst_lately())}};
}

Json describe_pool(const PoolSnapshot& pool) {
  const auto& [desc, stats] = pool;
  const PoolDesc advice = advised(pool);
  return {{"name", desc.name},
          {"kind", to_string(desc.kind)},
          {"asset", desc.asset},
          {"size", desc.size},
          {"max", desc.max_slots()},
          {"active", stats.active},
          {"sleeping", stats.sleeping},
          {"high_water", stats.high_water},
          {"activations", stats.activations},
          {"overflows", stats.overflows},
          {"refusals", stats.refusals},
          {"recycled", stats.recycled},
          {"advised_size", advice.size},
          {"advised_max", advice.max_slots()}};
}

Json describe_client(const ClientSnapshot& client, const RunId& run) {
  return {{"player", run.show(client.player)},
          {"name", client.name},
          {"team", client.team},
          {"pawn", run.show(client.pawn)},
          {"loading", !client.entered},
          {"address", client.address.empty() ? Json() : Json(client.address)},
          {"age", to_seconds(client.age)},
          {"silence", to_seconds(client.silence)},
          {"budget", client.budget ? Json(std::llround(*client.budget)) : Json()},
          {"round_trip", client.round_trip ? Json(to_seconds(*client.round_trip)) : Json()},
          {"bytes_sent", client.bytes_sent},
          {"bytes_received", client.bytes_received},
          {"state_packets", client.state_packets},
          {"lost_packets", client.lost_packets}};
}

/// The triangles that are visible from above, as nine numbers each.
Json describe_triangles(const LevelMesh& mesh, bool& whole) {
  Json all = Json::array();
  for (const auto& [a, b, c] : mesh.triangles) {
    const std::array corners{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
    if (std::abs(cross(corners[1] - corners[0], corners[2] - corners[0]).z) < 1e-6F) continue;
    whole = all.size() < kMostMapTriangles;
    if (!whole) break;
    Json& numbers = all.emplace_back(Json::array());
    for (const Vec3 corner : corners)
      numbers.insert(numbers.end(), {brief(corner.x), brief(corner.y), brief(corner.z)});
  }
  return all;
}

}  // namespace

HttpResponse get_health(AdminContext& context, const HttpRequest& /*request*/) {
  if (context.tasks.closed()) return {503, "stopping\n", kPlainText};
  const Time silence = context.tasks.silence();
  if (silence < TickTaskQueue::kStuckAfter) return {200, "ok\n", kPlainText};
  return {503, "no tick for " + number(std::floor(to_seconds(silence))) + " s\n", kPlainText};
}

HttpResponse get_readiness(AdminContext& context, const HttpRequest& request) {
  if (!context.tasks.has_ticked()) return {503, "starting\n", kPlainText};
  HttpResponse health = get_health(context, request);
  return health.status == 200 && context.draining ? HttpResponse{503, "draining\n", kPlainText} : health;
}

HttpResponse get_metrics(AdminContext& context, const HttpRequest& /*request*/) {
  std::optional<Snapshot> fresh = ask_for_snapshot(context, true);
  const std::scoped_lock lock(context.mutex);
  // Prometheus would take a counter that went back for a restart.
  if (fresh && fresh->tick >= context.last.tick) context.last = std::move(*fresh);
  return {200, metrics_text(context.last, context.tasks.silence()), kMetricsType};
}

HttpResponse get_status(AdminContext& context, const HttpRequest& /*request*/) {
  const std::optional<Snapshot> now = ask_for_snapshot(context);
  if (!now) return not_ticking(context);
  {
    const std::scoped_lock lock(context.mutex);
    context.watched = steady_now();
  }
  Json by_pool = Json::array();
  for (const auto& [pool, bytes] : now->traffic) by_pool.push_back({{"pool", pool}, {"bytes", bytes}});
  return http_json({{"game", now->game},
                    {"version", version()},
                    {"run", context.run.json()},
                    {"level", now->level},
                    {"match", now->match},
                    {"tick", now->tick},
                    {"tick_rate", now->tick_rate},
                    {"uptime", to_seconds(now->uptime)},
                    {"clients", now->server.clients},
                    {"refused_joins", now->server.refused_joins},
                    {"draining", now->draining},
                    {"recording", now->recording},
                    {"recording_error", now->recording_error ? Json(now->recording_error->message) : Json()},
                    {"ticks", describe_ticks(*now)},
                    {"bytes_sent", now->server.bytes_sent},
                    {"bytes_received", now->server.bytes_received},
                    {"state_packets", now->server.state_packets},
                    {"lost_packets", now->server.lost_packets},
                    {"repairs", now->server.repairs},
                    {"bytes_by_pool", std::move(by_pool)}});
}

HttpResponse get_pools(AdminContext& context, const HttpRequest& /*request*/) {
  const std::optional<Snapshot> now = ask_for_snapshot(context);
  if (!now) return not_ticking(context);
  Json pools = Json::array();
  for (const PoolSnapshot& pool : now->pools) pools.push_back(describe_pool(pool));
  return http_json({{"pools", std::move(pools)}});
}

HttpResponse get_advice(AdminContext& context, const HttpRequest& /*request*/) {
  const std::optional<Snapshot> now = ask_for_snapshot(context);
  if (!now) return not_ticking(context);
  std::vector<PoolDesc> pools(now->pools.size());
  std::ranges::transform(now->pools, pools.begin(), advised);
  return {200,
          write_pool_table(pools),
          "text/csv; charset=utf-8",
          {{"Content-Disposition", "attachment; filename=\"pool-sizes.csv\""}}};
}

HttpResponse get_clients(AdminContext& context, const HttpRequest& /*request*/) {
  const std::optional<Snapshot> now = ask_for_snapshot(context, true);
  if (!now) return not_ticking(context);
  Json clients = Json::array();
  for (const ClientSnapshot& client : now->clients) clients.push_back(describe_client(client, context.run));
  return http_json({{"clients", std::move(clients)}});
}

HttpResponse get_schema(AdminContext& context, const HttpRequest& /*request*/) {
  Manifest manifest;
  if (!context.tasks.run([&](RunningServer& running) { manifest = running.server.world().manifest(); }))
    return not_ticking(context);
  return http_json(Json::parse(schema_report(manifest)));
}

HttpResponse get_level(AdminContext& context, const HttpRequest& /*request*/) {
  std::string name;
  Bounds bounds;
  const bool asked = context.tasks.run([&](RunningServer& running) {
    name = running.server.world().levels().name();
    bounds = running.server.world().manifest().bounds;
  });
  if (!asked) return not_ticking(context);
  const auto level = std::ranges::find(context.levels, name, &LevelConfig::name);
  bool whole = true;
  Json triangles = level != context.levels.end() ? describe_triangles(level->mesh, whole) : Json::array();
  return http_json({{"name", name},
                    {"min", brief(bounds.min)},
                    {"max", brief(bounds.max)},
                    {"whole", whole},
                    {"triangles", std::move(triangles)}});
}

}  // namespace tidepool::detail
