// The workload's operations on an entity's fields, lists and parts.
#include <algorithm>

#include "tidepool/parts.hpp"
#include "tools/shared/random_input.hpp"
#include "tools/soak/model/list_workload.hpp"
#include "tools/soak/model/random_pick.hpp"
#include "tools/soak/model/values.hpp"
#include "tools/soak/model/workload.hpp"

namespace tidepool::testing {

void Workload::check_fresh(const Actor& actor, const PoolDesc& pool, const ActivateOptions& options) {
  const auto demand = [&](bool fresh, const std::string& field, const Value& value) {
    if (fresh) return;
    report({.check = SoakCheck::fresh_life,
            .what = "a new entity does not start as declared",
            .field = field,
            .server_value = to_text(value),
            .actor = to_text(pool.name, actor.id())});
  };
  demand(actor.owner() == options.owner, "its owner", actor.owner());
  demand(!actor.parent(), "its being attached", true);
  demand(actor.visibility() == pool.visibility, "its visibility", std::string(to_string(actor.visibility())));
  demand(actor.lifespan() == std::max(pool.lifespan, 0.0), "its lifespan", static_cast<float>(actor.lifespan()));
  // A game's pool may be of projectiles, which fly by themselves.
  demand(actor.velocity() == options.velocity || !pool.name.starts_with(kSoakPrefix), "its velocity", actor.velocity());
  demand(world_.parts().of(actor.id()).empty(), "its having parts", true);
  for (const FieldDesc& field : pool.fields) {
    const Value value = actor.value(field.name);
    demand(is_initial(world_.manifest(), field, value), field.name, value);
  }
  for (const ListDesc& desc : pool.lists) {
    const AnyList list(actor, ListId(actor.pool(), desc.name));
    demand(list.empty(), desc.name, static_cast<std::int64_t>(list.size()));
  }
  for (const Player player : world_.players())
    demand(!actor.shown_to(player.id()) && !actor.hidden_from(player.id()), "its exceptions", player.id());
}

Value Workload::any_value(const FieldDesc& field) {
  if (field.type == FieldType::player) return any_player();
  if (field.type != FieldType::actor) return apps::random_value(world_.manifest(), field, kOpenRange, random_);
  const std::optional<Actor> target = any_actor();
  return target ? target->id() : ActorId();
}

void Workload::write_field(const Actor& actor) {
  const PoolDesc& pool = desc_of(actor);
  if (pool.fields.empty()) return;
  const FieldDesc& field = pick(pool.fields, random_);
  const Value value = any_value(field);
  actor.set_value(field.name, value);
  // A write that is out of range must change nothing.
  if (const auto wrong = value_out_of_range(field); wrong && !field.saturate) actor.set_value(field.name, *wrong);
  if (actor.value(field.name) == value) return;
  report({.check = SoakCheck::precision,
          .what = "it does not read back as " + to_text(value),
          .field = field.name,
          .server_value = to_text(actor.value(field.name)),
          .actor = to_text(pool.name, actor.id())});
}

void Workload::write_other_field() {
  const std::optional<Player> player = world_.find(any_player());
  const bool of_player = player && random_.chance(0.7);
  const Manifest& manifest = world_.manifest();
  const std::vector<ListDesc>& lists = of_player ? manifest.player_lists : manifest.world_lists;
  if (options_.prefix.empty() && !lists.empty()) {
    const ListDesc& list = pick(lists, random_);
    change_list(
        of_player ? AnyList(*player, ListId::of_players(list.name)) : AnyList(world_, ListId::of_world(list.name)),
        list);
  }
  const std::vector<FieldDesc>& fields = of_player ? manifest.player_fields : manifest.world_fields;
  if (fields.empty()) return;
  const FieldDesc& field = pick(fields, random_);
  if (!field.name.starts_with(options_.prefix)) return;
  if (of_player) {
    player->set_value(field.name, any_value(field));
  } else {
    set_world_value(world_, field.name, any_value(field));
  }
}

void Workload::change_list(const AnyList& list, const ListDesc& desc) {
  if (desc.name.starts_with(kSoakPrefix)) return;  // `ListWorkload` changes those.
  Values members;
  for (const FieldDesc& member : desc.members) members.push_back(any_value(member));
  if (list.empty() || random_.chance(0.4)) {
    (void)list.add(members);
  } else if (const ItemId oldest = (*list.begin()).id(); random_.chance(0.7)) {
    list.remove(oldest);
  } else {
    (void)list.change(oldest, members);
  }
}

void Workload::change_parts(const Actor& actor) {
  Parts& parts = world_.parts();
  const std::vector<Parts::Entry> worn = parts.of(actor.id());
  const CharacterPart part{pick(world_.manifest().part_classes, random_).name};
  if (worn.empty() || random_.chance(0.5)) {
    (void)parts.add(actor.id(), part);
  } else if (const ItemId id = pick(worn, random_).id; random_.chance(0.5)) {
    parts.remove(id);
  } else {
    (void)parts.change(id, part);
  }
}

void Workload::change_contents(const Actor& actor) {
  const PoolDesc& pool = desc_of(actor);
  if (pool.parts && !world_.manifest().part_classes.empty()) change_parts(actor);
  if (pool.lists.empty()) return;
  const ListDesc& list = pick(pool.lists, random_);
  change_list(AnyList(actor, ListId(actor.pool(), list.name)), list);
}

}  // namespace tidepool::testing
