#include "server/config/game_file.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "common/base/text.hpp"
#include "server/config/field_section.hpp"
#include "server/config/file_limits.hpp"
#include "server/config/level_section.hpp"
#include "server/config/module_sections.hpp"
#include "server/config/part_section.hpp"
#include "server/config/pool_section.hpp"
#include "server/config/record_section.hpp"
#include "server/config/setting_ranges.hpp"
#include "server/config/text_file.hpp"
#include "server/config/toml_document.hpp"

namespace tidepool::detail {
namespace {

/// The state that the readers of the sections share.
struct LoadContext {
  const FileReader& read;
  GameConfig game{};
  PoolCollector pools{};
  LevelScenes scenes{};
};

const std::string& read_name(const Setting& setting) {
  if (const auto error = check_name(setting.text())) {
    // The error's message starts with its key, which is always "name".
    refuse(setting.place, setting.key + error->message.substr(error->key.size()));
  }
  return setting.text();
}

std::vector<std::string> read_tags(const Setting& list) {
  std::vector<std::string> tags = list.texts();
  list.limit(TagSet::kCapacity, "tags");
  for (std::size_t i = 0; i < tags.size(); ++i) {
    list.children[i].check(check_tag(tags[i]));
    const auto first = static_cast<std::size_t>(std::ranges::find(tags, tags[i]) - tags.begin());
    if (first == i) continue;
    refuse(list.children[i].place,
           "tag " + quote(tags[i]) + " is already declared at " + list.children[first].place.text());
  }
  return tags;
}

void read_game(const Setting& section, LoadContext& loading) {
  section.allow({"name", "build", "rules", "tick_rate", "tags"});
  Manifest& manifest = loading.game.manifest;
  if (const auto* name = section.find("name")) manifest.game = read_name(*name);
  if (const auto* build = section.find("build"); build != nullptr && !build->text().empty()) {
    manifest.build = read_name(*build);
  }
  if (const auto* rules = section.find("rules"); rules != nullptr && !rules->text().empty()) {
    loading.game.rules = read_name(*rules);
  }
  if (const auto* rate = section.find("tick_rate")) {
    manifest.tick_rate = static_cast<int>(rate->whole(limits::kMinTickRate, limits::kMaxTickRate));
  }
  if (const auto* tags = section.find("tags")) manifest.tags = read_tags(*tags);
}

void read_world(const Setting& section, LoadContext& loading) {
  section.allow({"bounds", "position_precision", "rotation_precision", "view_radius", "cell_size", "teleport_distance",
                 "fields", "lists"});
  Manifest& manifest = loading.game.manifest;
  if (const auto* bounds = section.find("bounds")) {
    bounds->allow({"min", "max"});
    manifest.bounds = {bounds->require("min", "[-100, -100, 0]").vector(),
                       bounds->require("max", "[100, 100, 50]").vector()};
  }
  if (const auto* precision = section.find("position_precision")) manifest.position_precision = precision->single();
  if (const auto* precision = section.find("rotation_precision")) manifest.rotation_precision = precision->single();
  if (const auto* radius = section.find("view_radius")) manifest.view_radius = radius->single();
  section.check(check_space(manifest));
  if (const auto* side = section.find("cell_size"))
    loading.game.settings.cell_size = static_cast<float>(side->real(0, 1e9));
  if (const auto* distance = section.find("teleport_distance"))
    loading.game.settings.teleport_distance = static_cast<float>(distance->real(0, 1e9));
  if (const auto* fields = section.find("fields")) {
    manifest.world_fields = read_fields(*fields, manifest, {.has_owner = false});
  }
  if (const auto* lists = section.find("lists")) manifest.world_lists = read_lists(*lists, manifest, false);
}

std::uint32_t read_budget(const Setting& budget) {
  constexpr std::uint32_t kSmallest = 1000;
  const std::uint32_t bytes = budget.count(0, std::numeric_limits<std::uint32_t>::max());
  if (bytes != 0 && bytes < kSmallest) budget.refuse_value("at least " + number(kSmallest) + ", or 0 for no budget");
  return bytes;
}

void read_server(const Setting& section, LoadContext& loading) {
  section.allow({"max_players", "budget_bytes_per_second", "congestion_control", "far_distance", "far_interval",
                 "history", "timeout", "resume_grace", "max_rewind", "checksum_spacing", "max_pending_per_address",
                 "bot_slots", "admit_timeout", "stop_timeout", "seed"});
  ServerSettings& settings = loading.game.settings;
  const auto real = [&](const SettingRange& range) {
    const auto* given = section.find(range.name);
    return given != nullptr ? std::optional(given->real(range.low, range.high)) : std::nullopt;
  };
  const auto read_count = [&](const SettingRange& range, std::uint32_t& value) {
    if (const auto* given = section.find(range.name))
      value = given->count(static_cast<std::uint32_t>(range.low), static_cast<std::uint32_t>(range.high));
  };
  read_count(setting::kMaxPlayers, settings.max_players);
  if (const auto* budget = section.find("budget_bytes_per_second"))
    settings.budget_bytes_per_second = read_budget(*budget);
  if (const auto* control = section.find("congestion_control")) settings.congestion_control = control->flag();
  settings.far_distance = static_cast<float>(real(setting::kFarDistance).value_or(settings.far_distance));
  settings.far_interval = real(setting::kFarInterval).value_or(settings.far_interval);
  settings.history = real(setting::kHistory).value_or(settings.history);
  settings.timeout = real(setting::kTimeout).value_or(settings.timeout);
  settings.resume_grace = real(setting::kResumeGrace);
  settings.max_rewind = real(setting::kMaxRewind).value_or(settings.max_rewind);
  read_count(setting::kChecksumSpacing, settings.checksum_spacing);
  read_count(setting::kMaxPending, settings.max_pending_per_address);
  read_count(setting::kBotSlots, settings.bot_slots);
  settings.admit_timeout = real(setting::kAdmitTimeout).value_or(settings.admit_timeout);
  settings.stop_timeout = real(setting::kStopTimeout).value_or(settings.stop_timeout);
  if (const auto* seed = section.find("seed")) {
    settings.seed = static_cast<std::uint64_t>(seed->whole(0, std::numeric_limits<std::int64_t>::max()));
  }
}

void read_player(const Setting& section, LoadContext& loading) {
  section.allow({"fields", "lists"});
  Manifest& manifest = loading.game.manifest;
  if (const auto* fields = section.find("fields")) manifest.player_fields = read_fields(*fields, manifest);
  if (const auto* lists = section.find("lists")) manifest.player_lists = read_lists(*lists, manifest);
}

void read_input_section(const Setting& section, LoadContext& loading) {
  loading.game.manifest.inputs = read_inputs(section, loading.game.manifest);
}

void read_event_section(const Setting& section, LoadContext& loading) {
  loading.game.manifest.events = read_events(section, loading.game.manifest);
}

void read_parts(const Setting& section, LoadContext& loading) { read_part_classes(section, loading.game.manifest); }
void read_body(const Setting& section, LoadContext& loading) { read_body_rules(section, loading.game.manifest); }

ColumnNames read_column_names(const Setting& columns) {
  columns.allow(known_columns(), "column");
  ColumnNames names;
  for (const Setting& entry : columns.entries()) {
    if (trimmed(entry.text()).empty()) entry.refuse_value("the header of one of the table's columns");
    for (const auto& [ours, theirs] : names) {
      if (are_alternatives(ours, entry.key))
        refuse(entry.key_place, entry.key + " and " + ours + " are both mapped, expected one of them");
      if (folded(theirs) == folded(entry.text())) entry.refuse_value("another header than the one for " + ours);
    }
    names.emplace(entry.key, entry.text());
  }
  return names;
}

void read_tables(const Setting& section, LoadContext& loading) {
  const auto tables = section.items("[[tables]], with double brackets, above each file");
  section.limit(kMaxTables, "tables");
  for (const Setting& table : tables) {
    table.allow({"file", "columns"});
    const Setting& file = table.require("file", R"("effects.csv")");
    const Setting* columns = table.find("columns");
    const ColumnNames names = columns != nullptr ? read_column_names(*columns) : ColumnNames();
    const std::string path = file.path("the path of a pool table");
    const std::string text = read_text(path, loading.read, kMaxTableBytes, file.place);
    loading.pools.add_rows(read_pool_table(path, text, names, loading.game.warnings));
  }
}

void read_pools(const Setting& section, LoadContext& loading) {
  for (const Setting& pool : section.entries()) loading.pools.add_section(pool, loading.game.manifest);
  loading.pools.move_into(loading.game);
}

void read_level_section(const Setting& section, LoadContext& loading) {
  read_levels(section, loading.read, loading.game, loading.scenes);
}

struct Section {
  std::string_view name;
  void (*read)(const Setting&, LoadContext&);
  Setting::Shape shape = Setting::Shape::table;
};

/// Read in this order, whatever the file's, so each may refer to what those above it declare.
/// One that the file leaves out is read as empty.
constexpr std::array<Section, 11> kSections = {{
    {"game", read_game},
    {"parts", read_parts},
    {"body", read_body},
    {"world", read_world},
    {"server", read_server},
    {"player", read_player},
    {"inputs", read_input_section},
    {"events", read_event_section},
    {"tables", read_tables, Setting::Shape::list},
    {"pools", read_pools},
    {"levels", read_level_section},
}};

}  // namespace

GameConfig read_game_file(const std::string& path, const FileReader& read) {
  const Setting document = parse_toml(path, read_text(path, read, kMaxGameFileBytes));
  WordList names = names_of(kSections);
  std::ranges::copy(module_sections(), std::back_inserter(names));
  document.allow(names, "section");
  LoadContext loading{.read = read};
  for (const Section& section : kSections) {
    const Setting empty{.key_place = document.key_place, .value = section.shape};
    const Setting* given = document.find(section.name);
    section.read(given != nullptr ? *given : empty, loading);
  }
  read_modules(document, loading.game, loading.scenes);
  loading.scenes.add_static_meshes(loading.game);
  warn_of_misspelt_levels(loading.game);
  return std::move(loading.game);
}

}  // namespace tidepool::detail
