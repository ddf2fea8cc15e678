#include "tests/playtest/journal.hpp"

#include "tools/soak/model/values.hpp"

namespace tidepool::testing {
namespace {

std::string fields_text(const auto& holder, const std::vector<FieldDesc>& fields) {
  std::string text;
  for (const FieldDesc& field : fields) text += " " + field.name + "=" + to_text(holder.value(field.name));
  return text;
}

std::string items_text(std::span<const ItemView> items, const std::vector<FieldDesc>& members = {}) {
  Text lines;
  for (const ItemView& item : items) lines.push_back(std::to_string(item.id().bits()) + fields_text(item, members));
  std::string text;
  for (const std::string& line : sorted(lines)) text += " (" + line + ")";
  return text;
}

std::string lists_text(const auto& holder, PoolId pool, const std::vector<ListDesc>& lists) {
  std::string text;
  for (const ListDesc& list : lists)
    text += " " + list.name + items_text(holder.items(ListId(pool, list.name)), list.members);
  return text;
}

struct WorldOf {
  const Client& client;
  [[nodiscard]] Value value(std::string_view field) const { return client.world_value(field); }
};

}  // namespace

Text events_of(const Client& client) {
  Text lines;
  for (const Event& event : client.events()) {
    if (event.kind == EventKind::link_lost || event.kind == EventKind::resumed) continue;
    lines.push_back("kind " + std::to_string(static_cast<int>(event.kind)) + " at " + std::to_string(event.tick) + " " +
                    to_text(event.actor.pool_name(), event.actor.id()) + " " + to_text(Value(event.player.id())) +
                    (event.kind == EventKind::activate && event.actor.spawned() ? " spawned " : " ") +
                    std::string(to_string(event.cause)) + " " + std::string(event.field_name) + " " +
                    to_text(Values{event.was, event.now}) + std::string(event.list_name) + items_text(event.items) +
                    (event.kind == EventKind::game_event ? std::string(event.message.name()) : ""));
  }
  return lines;
}

Text state_of(const Client& client) {
  const Manifest& manifest = *client.manifest();
  Text lines{"match " + std::to_string(client.match().number) + " manifest " + std::to_string(manifest.number) +
             fields_text(WorldOf{client}, manifest.world_fields) +
             lists_text(client, detail::kWorldPool, manifest.world_lists)};
  for (const PlayerView& player : client.players()) {
    lines.push_back(to_text(Value(player.id())) + player.name() + fields_text(player, manifest.player_fields) +
                    lists_text(player, detail::kPlayerPool, manifest.player_lists));
  }
  for (const PoolDesc& pool : manifest.pools) {
    for (const ActorView& actor : client.actors(PoolId(pool.name))) {
      const auto [position, turn, scale] = actor.relative_transform_at(static_cast<double>(actor.confirmed_tick()));
      lines.push_back(to_text(pool.name, actor.id()) + " " +
                      to_text(Values{position, turn.z, turn.w, scale, actor.owner(), actor.born().tick}) +
                      fields_text(actor, pool.fields) + lists_text(actor, actor.pool(), pool.lists) +
                      items_text(actor.parts()));
    }
  }
  return sorted(lines);
}

}  // namespace tidepool::testing
