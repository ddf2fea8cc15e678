// Reading actors, players, items and the world.
#include "client/c_api/objects.hpp"
#include "common/base/text.hpp"
#include "common/base/ticks.hpp"
#include "common/base/wording.hpp"

namespace tidepool::c_api {
namespace {

template <class View>
std::optional<View> view_in(const std::unordered_map<tp_id, View>& views, tp_id id) {
  const auto found = views.find(id);
  return found != views.end() ? std::optional(found->second) : std::nullopt;
}

template <class View>
View in_mirror(const std::optional<View>& view, tp_id id, const std::string& noun) {
  if (!view) reject("the mirror has no " + noun + " " + std::to_string(id), TP_STALE_ID);
  return *view;
}

void give_ids(std::span<const tp_id> kept, const tp_id** ids, std::size_t* count) {
  needed(ids, "ids") = kept.data();
  needed(count, "count") = kept.size();
}

std::span<const ItemView> items_of(const ClientObject& self, tp_id holder, const std::string& name) {
  const auto checked = [&](const std::vector<ListDesc>& lists, bool has_parts = false) {
    if (std::ranges::count(lists, name, &ListDesc::name) > 0 || (has_parts && name == "$parts")) return name;
    reject("there is no list " + detail::quote(name) + " there");
  };
  const Manifest& game = self.manifest();
  if (holder == 0) return self.client.items(ListId::of_world(checked(game.world_lists)));
  if (const auto player = self.find_player(holder))
    return player->items(ListId::of_players(checked(game.player_lists)));
  const ActorView actor = self.actor(holder);
  const PoolDesc& pool = *game.find_pool(actor.pool_name());
  return actor.items(ListId(actor.pool(), checked(pool.lists, pool.parts)));
}

Value field_of(const ClientObject& self, tp_id holder, const std::string& name) {
  (void)self.manifest();
  if (holder == 0) return self.client.world_value(name);
  if (const auto actor = self.find_actor(holder)) {
    if (Value value = actor->value(name); value.index() != 0) return value;
    reject("pool " + detail::quote(actor->pool_name()) + " has no field " + detail::quote(name) +
           detail::suggestion(name, detail::names_of(self.manifest().find_pool(actor->pool_name())->fields)));
  }
  if (const auto player = self.find_player(holder)) return player->value(name);
  return self.item(holder).value(name);
}

}  // namespace

void ClientObject::find_removed() const {
  for (const std::span events = client.events(); searched_events_ < events.size(); ++searched_events_) {
    const Event& event = events[searched_events_];
    if (event.kind == EventKind::remove || (event.kind == EventKind::activate && !event.actor.active()))
      gone_actors_.emplace(event.actor.id().bits(), event.actor);
    if (event.kind == EventKind::player_leave) gone_players_.emplace(event.player.id().bits(), event.player);
  }
}

std::optional<ActorView> ClientObject::find_actor(tp_id id) const {
  find_removed();
  const std::optional<ActorView> active = client.find(ActorId(id));
  return active ? active : view_in(gone_actors_, id);
}

std::optional<PlayerView> ClientObject::find_player(tp_id id) const {
  find_removed();
  const std::optional<PlayerView> present = client.find(PlayerId(id));
  return present ? present : view_in(gone_players_, id);
}

ActorView ClientObject::actor(tp_id id) const { return in_mirror(find_actor(id), id, "actor"); }
PlayerView ClientObject::player(tp_id id) const { return in_mirror(find_player(id), id, "player"); }

ItemView ClientObject::item(tp_id id) const {
  return in_mirror(view_in(items_.contains(id) ? items_ : gone_items_, id), id, "actor, player or item");
}

const char* ClientObject::name_of(PoolId pool) {
  const std::vector<PoolDesc>& pools = manifest().pools;
  return texts.keep(std::ranges::find(pools, pool, [](const PoolDesc& one) { return PoolId(one.name); })->name);
}

}  // namespace tidepool::c_api

using namespace tidepool;
using namespace tidepool::c_api;

tp_result tp_actors(tp_client client, const char* pool, const tp_id** ids, size_t* count) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const Manifest* game = self.client.manifest();
    if (game != nullptr && pool != nullptr && game->find_pool(pool) == nullptr)
      reject("the game has no pool " + detail::quote(pool), TP_UNKNOWN_POOL);
    if (pool != nullptr)
      return give_ids(self.keep_ids(0, "$pool " + std::string(pool), self.client.actors(PoolId(pool))), ids, count);
    std::vector<ActorView> all;
    for (const PoolDesc& each : game != nullptr ? std::span(game->pools) : std::span<const PoolDesc>())
      std::ranges::copy(self.client.actors(PoolId(each.name)), std::back_inserter(all));
    give_ids(self.keep_ids(0, "$actors", all), ids, count);
  });
}

tp_result tp_players(tp_client client, const tp_id** ids, size_t* count) {
  return with<ClientObject>(
      client, [&](ClientObject& self) { give_ids(self.keep_ids(0, "$players", self.client.players()), ids, count); });
}

tp_result tp_items(tp_client client, tp_id holder, const char* list, const tp_id** ids, size_t* count) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const std::string name = needed_text(list, "list");
    const std::span items = items_of(self, holder, name);
    self.keep_items(items);
    give_ids(self.keep_ids(holder, name, items), ids, count);
  });
}

tp_result tp_actor_get(tp_client client, tp_id actor, tp_actor* out) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const ActorView view = self.actor(actor);
    const EffectState effect = view.effect().value_or(EffectState());
    const TagSet::Words tags = view.part_tags().words();
    write_struct(out,
                 {.size = 0,
                  .pool = self.texts.keep(view.pool_name()),
                  .asset = self.texts.keep(view.asset()),
                  .socket = self.texts.keep(view.socket()),
                  .body_style = self.texts.keep(view.body_style()),
                  .owner = view.owner().bits(),
                  .parent = view.parent().value_or(ActorView()).id().bits(),
                  .prediction = static_cast<uint64_t>(view.prediction()),
                  .born = view.born().tick,
                  .confirmed_tick = view.confirmed_tick(),
                  .age = view.age(),
                  .transform = to_c(view.transform()),
                  .render_transform = to_c(view.render_transform()),
                  .velocity = to_c(view.velocity()),
                  .index = view.id().index(),
                  .generation = view.id().generation(),
                  .active = to_c(view.active()),
                  .spawned = to_c(view.spawned()),
                  .attached = to_c(view.attached()),
                  .lists_complete = to_c(view.lists_complete()),
                  .is_effect = to_c(view.effect().has_value()),
                  .playing = to_c(effect.playing),
                  .reset = to_c(effect.reset),
                  .effect_age = effect.age,
                  .effect_length = effect.length,
                  .effect_part = effect.part.bits(),
                  .part_tags = {tags[0], tags[1], tags[2], tags[3]},
                  .socket_offset = to_c(view.socket_offset()),
                  .team = view.team()},
                 "out");
  });
}

tp_result tp_actor_transform_at(tp_client client, tp_id actor, double tick, tp_transform* transform) {
  return with<ClientObject>(client, [&](const ClientObject& self) {
    if (!std::isfinite(tick)) reject("tick is not a finite number");
    needed(transform, "transform") = to_c(self.actor(actor).transform_at(tick));
  });
}

tp_result tp_actor_relative_at(tp_client client, tp_id actor, double tick, tp_transform* transform) {
  return with<ClientObject>(client, [&](const ClientObject& self) {
    if (!std::isfinite(tick)) reject("tick is not a finite number");
    needed(transform, "transform") = to_c(self.actor(actor).relative_transform_at(tick));
  });
}

tp_result tp_player_get(tp_client client, tp_id player, tp_player* out) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const PlayerView view = self.player(player);
    write_struct(
        out,
        {0, self.texts.keep(view.name()), view.pawn().value_or(ActorView()).id().bits(), view.team(), view.loss(),
         detail::to_seconds(view.round_trip()), view.spectating().bits(), to_c(view.is_bot()), to_c(view.away())},
        "out");
  });
}

tp_result tp_part_get(tp_client client, tp_id item, tp_part* part) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const ItemView view = self.item(item);
    const CharacterPart own = view.part();
    write_struct(part,
                 {0, self.texts.keep(own.part_class),
                  self.texts.keep(view.part_class() != nullptr ? view.part_class()->asset : ""),
                  self.texts.keep(own.socket), to_c(own.collision == PartCollision::own), to_c(view.cleared_quietly())},
                 "part");
  });
}

tp_result tp_field_get(tp_client client, tp_id holder, const char* field, tp_value* value) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const std::string name = needed_text(field, "field");
    needed(value, "value") = found_value(field_of(self, holder, name), name, self.texts);
  });
}

tp_result tp_field_get_newest(tp_client client, tp_id actor, const char* field, tp_value* value) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const ActorView view = self.actor(actor);
    const std::vector<FieldDesc>& fields = self.manifest().find_pool(view.pool_name())->fields;
    const auto desc = std::ranges::find(fields, needed_text(field, "field"), &FieldDesc::name);
    if (desc == fields.end()) reject("the actor has no field " + detail::quote(field));
    with_type(desc->type, [&]<class T>(const T& /*sample*/) {
      needed(value, "value") = to_c(detail::to_value(view.newest(Field<T>(view.pool(), field))), self.texts);
    });
  });
}
