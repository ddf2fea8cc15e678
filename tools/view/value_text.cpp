#include "tools/view/value_text.hpp"

#include <algorithm>
#include <charconv>

namespace tidepool::view {
namespace {

std::string id_text(const Manifest& manifest, std::uint64_t id) {
  const auto pool = std::ranges::find(manifest.pools, id, [](const PoolDesc& each) { return PoolId(each.name).key(); });
  if (pool != manifest.pools.end()) return pool->name;
  return id != 0 ? std::to_string(id) : "";
}

std::string player_text(const Client& client, PlayerId id) {
  if (!id) return {};
  const std::optional<PlayerView> player = client.find(id);
  return player && !player->name().empty() ? printable(player->name()) : "player " + std::to_string(id.index());
}

std::string moment_text(const Client& client, Tick tick) {
  if (tick == 0) return {};
  const double seconds = (static_cast<double>(tick) - client.server_time()) / client.manifest()->tick_rate;
  return seconds >= 0 ? "in " + decimal(seconds, 1) + " s" : decimal(-seconds, 1) + " s ago";
}

std::string tags_text(const Manifest& manifest, const TagSet& tags) {
  std::string text;
  for (const std::string& name : tag_names(manifest, tags)) text += (text.empty() ? "" : " ") + name;
  return text;
}

Table::Row row_of(const Client& client, std::span<const FieldDesc> fields, const ValueReader& read) {
  Table::Row row;
  const auto ranked = std::ranges::find(fields, FieldType::integer, &FieldDesc::type);
  if (ranked != fields.end()) row.rank = value_as<std::int64_t>(read(ranked->name));
  for (const FieldDesc& field : fields) {
    const Value value = read(field.name);
    row.cells.push_back(value_text(client, field, value));
    row.own = row.own || value == Value(client.player_id());
  }
  return row;
}

Table ranked_table(std::string title, std::span<const FieldDesc> fields, std::vector<Table::Row> rows) {
  Table table{std::move(title), {}, std::move(rows)};
  for (const FieldDesc& field : fields) table.columns.push_back(field.name);
  // The mirror has no stable order, so break ties by text to keep rows from swapping.
  std::ranges::sort(table.rows, [](const Table::Row& a, const Table::Row& b) {
    return a.rank != b.rank ? a.rank > b.rank : a.cells < b.cells;
  });
  return table;
}

Table player_table(const Client& client) {
  std::vector<FieldDesc> fields = client.manifest()->player_fields;
  // No declared field can have an empty name.
  fields.insert(fields.begin(), FieldDesc::of("", FieldType::player));
  std::vector<Table::Row> rows;
  for (const PlayerView& player : client.players()) {
    const auto read = [&](std::string_view name) { return name.empty() ? Value(player.id()) : player.value(name); };
    rows.push_back(row_of(client, fields, read));
  }
  fields.front().name = "player";
  return ranked_table("players", fields, std::move(rows));
}

}  // namespace

std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
  return text;
}

std::string decimal(double number, int places) {
  std::array<char, 64> digits{};
  const auto written = std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed, places);
  return written.ec == std::errc{} ? std::string(digits.data(), written.ptr) : "huge";
}

std::string clock_text(std::int64_t seconds) {
  const std::int64_t size = std::abs(seconds);
  return (seconds < 0 ? "-" : "") + std::to_string(size / 60) + (size % 60 < 10 ? ":0" : ":") +
         std::to_string(size % 60);
}

std::string actor_text(const Client& client, ActorId actor) {
  if (!actor) return {};
  const std::optional<ActorView> found = client.find(actor);
  return std::string(found ? found->pool_name() : "actor") + " " + std::to_string(actor.index()) + "." +
         std::to_string(actor.generation());
}

std::string value_text(const Client& client, const FieldDesc& field, const Value& value) {
  const auto whole = value_as<std::int64_t>(value);
  const auto way = value_as<Vec3>(value);
  switch (field.type) {
    case FieldType::boolean:
      return value_as<bool>(value) ? "yes" : "no";
    case FieldType::integer:
      return std::to_string(whole);
    case FieldType::id:
      return id_text(*client.manifest(), value_as<std::uint64_t>(value));
    case FieldType::real:
      return decimal(value_as<float>(value), 2);
    case FieldType::angle:
      return decimal(value_as<float>(value) / degrees(1), 0) + "°";
    case FieldType::vector:
      return decimal(way.x, 2) + ", " + decimal(way.y, 2) + ", " + decimal(way.z, 2);
    case FieldType::enumeration:
      return whole >= 0 && whole < std::ssize(field.values) ? printable(field.values[static_cast<std::size_t>(whole)])
                                                            : "";
    case FieldType::tags:
      return tags_text(*client.manifest(), value_as<TagSet>(value));
    case FieldType::string:
      return printable(value_as<std::string>(value));
    case FieldType::bytes:
      return std::to_string(value_as<std::string>(value).size()) + " bytes";
    case FieldType::timestamp:
      return moment_text(client, whole);
    case FieldType::actor:
      return actor_text(client, value_as<ActorId>(value));
    case FieldType::player:
      return player_text(client, value_as<PlayerId>(value));
  }
  return {};
}

std::vector<FieldText> field_texts_of(const Client& client, std::span<const FieldDesc> fields,
                                      const ValueReader& read) {
  std::vector<FieldText> field_texts;
  for (const FieldDesc& field : fields) {
    const Value value = read(field.name);
    std::string text = value_text(client, field, value);
    if (!text.empty()) field_texts.push_back({field.name, std::move(text), value == Value(client.player_id())});
  }
  return field_texts;
}

Table list_table(const Client& client, const ListDesc& list, std::span<const ItemView> items) {
  std::vector<Table::Row> rows;
  for (const ItemView& item : items) {
    rows.push_back(row_of(client, list.members, [&](std::string_view name) { return item.value(name); }));
  }
  return ranked_table(list.name, list.members, std::move(rows));
}

std::vector<Table> score_tables(const Client& client) {
  std::vector<Table> tables;
  bool about_players = false;
  for (const ListDesc& list : client.manifest()->world_lists) {
    tables.push_back(list_table(client, list, client.items(ListId::of_world(list.name))));
    about_players = about_players || std::ranges::count(list.members, FieldType::player, &FieldDesc::type) > 0;
  }
  if (!about_players) tables.insert(tables.begin(), player_table(client));
  return tables;
}

const FieldDesc* clock_field(const Manifest& manifest) {
  const auto found = std::ranges::find_if(manifest.world_fields, [](const FieldDesc& field) {
    return field.type == FieldType::integer && field.name.find("time") != std::string::npos;
  });
  return found != manifest.world_fields.end() ? &*found : nullptr;
}

}  // namespace tidepool::view
