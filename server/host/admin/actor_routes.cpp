// The admin routes that list actors and inspect one.
#include "common/base/wording.hpp"
#include "server/config/load_error.hpp"
#include "server/host/admin/routes.hpp"
#include "tidepool/ai.hpp"
#include "tidepool/by_name.hpp"
#include "tidepool/init_states.hpp"
#include "tidepool/parts.hpp"

namespace tidepool::detail {
namespace {

// These limits bound the work that is done between two ticks.
constexpr std::uint64_t kUsualListed = 1000, kMostListed = 5000, kMostSkipped = 100'000;
constexpr std::size_t kMostItemsShown = 64;

struct ListedActor {
  ActorId id;
  std::size_t pool;  ///< Among `ActorList::pools`.
  Transform transform;
  PlayerId owner;
  Team team;
};

struct ActorList {
  Tick tick = 0;
  std::uint64_t total = 0;
  std::vector<std::string> pools{};
  std::vector<ListedActor> actors{};
};

std::uint64_t count_in(const HttpRequest& request, const std::string& name, std::uint64_t usual, std::uint64_t most) {
  const auto given = request.query.find(name);
  if (given == request.query.end()) return usual;
  if (const auto count = id_in(given->second); count && *count <= most) return *count;
  throw BadCall{mismatch_message(name, quote(given->second), "a whole number from 0 to " + std::to_string(most))};
}

/// How many each pool may list, so that a crowded one does not push the others off the map.
std::uint64_t fair_share(std::vector<std::uint64_t> counts, std::uint64_t limit) {
  std::ranges::sort(counts);
  for (std::size_t i = 0; i < counts.size(); limit -= counts[i++]) {
    if (const std::uint64_t share = (limit + counts.size() - i - 1) / (counts.size() - i); counts[i] > share)
      return share;
  }
  return kMostListed;
}

ActorList list_actors(World& world, const std::string* only, std::uint64_t offset, std::uint64_t limit) {
  ActorList list{.tick = world.tick() - 1};
  std::vector<std::uint64_t> counts;
  for (const PoolDesc& pool : world.manifest().pools) {
    if (only != nullptr && pool.name != *only) continue;
    list.pools.push_back(pool.name);
    list.total += counts.emplace_back(world.pool_stats(PoolId(pool.name))->active);
  }
  const std::uint64_t end = offset + fair_share(counts, limit);
  for (std::size_t pool = 0; pool < list.pools.size(); ++pool) {
    std::uint64_t place = 0;
    for (const Actor actor : world.actors(PoolId(list.pools[pool]))) {
      if (place == end || list.actors.size() == limit) break;
      if (place++ >= offset) list.actors.push_back({actor.id(), pool, actor.transform(), actor.owner(), actor.team()});
    }
  }
  return list;
}

Json describe_actor(const ListedActor& actor, const std::string& pool, const RunId& run) {
  return {{"id", run.show(actor.id)},
          {"pool", pool},
          {"index", actor.id.index()},
          {"generation", actor.id.generation()},
          {"position", brief(actor.transform.position)},
          {"yaw", brief(yaw_of(actor.transform.rotation))},
          {"owner", run.show(actor.owner)},
          {"team", actor.team}};
}

Json describe_values(const auto& holder, const std::vector<FieldDesc>& fields, const Manifest& manifest,
                     const RunId& run) {
  Json values = Json::object();
  for (const FieldDesc& field : fields)
    values[field.name] = json_of(field, run.convert(holder.value(field.name)), manifest);
  return values;
}

Json describe_lists(const Actor& actor, const PoolDesc& pool, const Manifest& manifest, const RunId& run) {
  Json lists = Json::object();
  for (const ListDesc& desc : pool.lists) {
    const AnyList list(actor, ListId(actor.pool(), desc.name));
    Json items = Json::array();
    for (const AnyList::Item item : list) {
      if (items.size() == kMostItemsShown) break;
      items.push_back(describe_values(item, desc.members, manifest, run));
    }
    lists[desc.name] = {{"size", list.size()}, {"items", std::move(items)}};
  }
  return lists;
}

Json describe_init_states(const InitStates& states, ActorId actor) {
  const std::vector<InitWait> waits = states.waits(actor);
  Json all = Json::array();
  for (const std::string_view feature : states.features(actor)) {
    const auto wait = std::ranges::find(waits, feature, &InitWait::feature);
    all.push_back({{"feature", feature},
                   {"state", states.state(actor, feature)},
                   {"next", wait != waits.end() ? Json(wait->next) : Json()},
                   {"waits_for", wait != waits.end() ? Json(wait->reason) : Json()}});
  }
  return all;
}

Json inspect(World& world, const Actor& actor, const RunId& run) {
  const Manifest& manifest = world.manifest();
  const PoolDesc& pool = *world.pool_desc(actor.pool());
  Json out = describe_actor({actor.id(), 0, actor.transform(), actor.owner(), actor.team()}, pool.name, run);
  const std::optional<Player> owner = world.find(actor.owner());
  const std::optional<Actor> parent = actor.parent();
  out["owner_name"] = owner ? Json(owner->name()) : Json();
  out["asset"] = pool.asset;
  out["age"] = actor.age();
  out["lifespan"] = actor.lifespan();
  out["velocity"] = brief(actor.velocity());
  out["parent"] = parent ? run.show(parent->id()) : Json();
  out["visibility"] = to_string(actor.visibility());
  out["fields"] = describe_values(actor, pool.fields, manifest, run);
  out["lists"] = describe_lists(actor, pool, manifest, run);
  out["parts"] = Json::array();
  for (const auto& [id, part] : world.parts().of(actor.id()))
    out["parts"].push_back({{"class", part.part_class}, {"socket", part.socket}});
  out["init_states"] = describe_init_states(world.init_states(), actor.id());
  out["ai"] = pool.kind == PoolKind::ai
                  ? Json{{"tree", world.ai().tree(actor.id())}, {"doing", world.ai().doing(actor.id())}}
                  : Json();
  return out;
}

}  // namespace

HttpResponse get_actors(AdminContext& context, const HttpRequest& request) {
  for (const auto& [name, value] : request.query) {
    if (name != "pool" && name != "limit" && name != "offset")
      throw BadCall{"unknown parameter " + quote(name) + ", expected pool, limit or offset"};
  }
  const std::string* only = request.query.contains("pool") ? &request.query.at("pool") : nullptr;
  const std::uint64_t limit = count_in(request, "limit", kUsualListed, kMostListed);
  const std::uint64_t offset = count_in(request, "offset", 0, kMostSkipped);
  if (offset > 0 && only == nullptr) throw BadCall{"offset needs a pool"};
  ActorList list;
  if (!context.tasks.run(
          [&](RunningServer& running) { list = list_actors(running.server.world(), only, offset, limit); }))
    return not_ticking(context);
  if (only != nullptr && list.pools.empty()) return http_error(404, "there is no pool " + quote(*only));
  Json actors = Json::array();
  for (const ListedActor& actor : list.actors)
    actors.push_back(describe_actor(actor, list.pools[actor.pool], context.run));
  return http_json({{"tick", list.tick}, {"total", list.total}, {"actors", std::move(actors)}});
}

HttpResponse get_actor(AdminContext& context, const HttpRequest& request) {
  const std::string text = request.path.substr(request.path.rfind('/') + 1);
  const auto id = id_in(text);
  if (!id) throw BadCall{mismatch_message("the actor's id", quote(text), "the digits that a listing gave")};
  Json found;
  const bool asked = context.tasks.run([&](RunningServer& running) {
    World& world = running.server.world();
    if (const std::optional<Actor> actor = world.find(context.run.convert(ActorId(*id))))
      found = inspect(world, *actor, context.run);
  });
  if (!asked) return not_ticking(context);
  return found.is_null() ? stale_id("actor " + text + " is not active") : http_json(found);
}

}  // namespace tidepool::detail
