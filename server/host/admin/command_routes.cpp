// The admin routes that change something. Each call is logged with its caller's address.
#include "server/config/load_error.hpp"
#include "server/host/admin/call_body.hpp"
#include "tidepool/geometry.hpp"

namespace tidepool::detail {
namespace {

constexpr double kMostSpawned = 1000;

struct SpawnRequest {
  std::string pool;
  std::int64_t count = 1;
  ActivateOptions options{};
  Team team = 0;
  Json fields = Json::object();
};

SpawnRequest read_spawn_request(const AdminContext& context, const HttpRequest& request) {
  const CallBody body(context, request, {"pool", "position", "yaw", "count", "team", "lifespan", "fields"});
  SpawnRequest order{body.get<std::string>(text_shape("pool"))};
  order.count = body.get<std::int64_t>({.name = "count", .min = 1, .max = kMostSpawned}, 1);
  order.team = static_cast<Team>(body.get<std::int64_t>({.name = "team", .max = 255}, 0));
  order.options.transform = {body.get(FieldDesc::of("position", FieldType::vector), Vec3{}),
                             Quat::from_yaw(body.get(FieldDesc::of("yaw", FieldType::real), 0.0F))};
  if (body.has("lifespan")) order.options.lifespan = body.get<float>(seconds_shape("lifespan"));
  if (body.has("fields")) order.fields = body.at("fields");
  if (!order.fields.is_object()) throw BadCall{R"("fields" is no object, expected such as {"mana": 50})"};
  return order;
}

bool is_stale_reference(World& world, const Value& value) {
  if (const auto* actor = std::get_if<ActorId>(&value)) return *actor && !world.find(*actor);
  const auto* player = std::get_if<PlayerId>(&value);
  return player != nullptr && *player && !world.find(*player);
}

/// Nothing is activated unless the whole request is valid.
HttpResponse spawn(World& world, const SpawnRequest& order, const RunId& run) {
  const Manifest& manifest = world.manifest();
  if (const auto known = world.find_pool(order.pool); !known) return http_error(404, known.error().message);
  const PoolDesc& pool = *manifest.find_pool(order.pool);
  if (const Vec3 place = order.options.transform.position; clamp_to(place, manifest.bounds) != place) {
    return http_error(400, mismatch_message("\"position\"", brief(place).dump(),
                                            "a point from " + brief(manifest.bounds.min).dump() + " to " +
                                                brief(manifest.bounds.max).dump()));
  }
  std::vector<std::pair<std::string_view, Value>> values;
  for (const auto& [name, given] : order.fields.items()) {
    const auto field = std::ranges::find(pool.fields, name, &FieldDesc::name);
    if (field == pool.fields.end()) return http_error(400, "pool " + quote(pool.name) + " has no field " + quote(name));
    auto value = value_of(*field, given, manifest);
    if (!value) return http_error(400, value.error().message);
    values.emplace_back(field->name, run.convert(std::move(*value)));
    if (is_stale_reference(world, values.back().second)) return stale_id("what " + quote(name) + " names has gone");
  }

  Json ids = Json::array();
  while (std::ssize(ids) < order.count) {
    const auto actor = world.activate(PoolId(pool.name), order.options);
    if (!actor) return http_json({{"error", actor.error().message}, {"actors", std::move(ids)}}, 409);
    actor->set_team(order.team);
    for (const auto& [name, value] : values) actor->set_value(name, value);
    ids.push_back(run.show(actor->id()));
  }
  return http_json({{"actors", std::move(ids)}});
}

}  // namespace

HttpResponse post_spawn(AdminContext& context, const HttpRequest& request) {
  const SpawnRequest order = read_spawn_request(context, request);
  HttpResponse response = not_ticking(context);
  (void)context.tasks.run(
      [&](RunningServer& running) { response = spawn(running.server.world(), order, context.run); });
  if (response.status == 200 || response.status == 409) {
    log_call(context, request,
             (response.status == 200 ? "spawned " : "found no room for all ") + std::to_string(order.count) + " of " +
                 quote(order.pool));
  }
  return response;
}

HttpResponse post_kick(AdminContext& context, const HttpRequest& request) {
  const CallBody body(context, request, {"player", "reason"});
  const auto id = body.get<PlayerId>(FieldDesc::of("player", FieldType::player));
  const auto reason = body.get<std::string>(text_shape("reason"), "an operator has removed you");
  std::optional<std::string> name;
  const bool asked = context.tasks.run([&](RunningServer& running) {
    if (const std::optional<Player> player = running.server.world().find(context.run.convert(id))) {
      name = player->name();
      player->kick(reason);
    }
  });
  if (!asked) return not_ticking(context);
  if (!name) return stale_id("player " + std::to_string(id.bits()) + " is not here");
  log_call(context, request, "kicked " + quote(*name));
  return http_json({{"player", json_of_id(id.bits())}, {"name", *name}});
}

HttpResponse post_reload(AdminContext& context, const HttpRequest& request) {
  const CallBody body(context, request, {});
  log_call(context, request, "asked for a reload");
  const std::scoped_lock lock(context.reloading);
  Result<GameConfig> game = context.reloader.load();
  std::optional<Result<Reloaded>> outcome;
  if (!context.tasks.run(
          [&](RunningServer& running) { outcome = context.reloader.apply(running.server, std::move(game)); }))
    return not_ticking(context);
  if (!*outcome) return http_error(422, outcome->error().message);
  const Reloaded& changes = **outcome;
  return http_json({{"resized_pools", changes.resized_pools},
                    {"rebuilt_pools", changes.rebuilt_pools},
                    {"added_pools", changes.added_pools},
                    {"spawners", changes.spawners},
                    {"trees", changes.trees},
                    {"warnings", changes.warnings}});
}

HttpResponse post_drain(AdminContext& context, const HttpRequest& request) {
  const DrainRequest drain(context, request);
  std::uint32_t clients = 0;
  const bool asked = context.tasks.run([&](RunningServer& running) {
    log_call(context, request, drain.words());
    running.server.set_draining(drain.drains);
    running.drain_until = drain.until;
    context.draining = drain.drains;
    clients = running.server.stats().clients;
  });
  return asked ? http_json({{"draining", drain.drains}, {"clients", clients}}) : not_ticking(context);
}

}  // namespace tidepool::detail
