#include "server/config/pool_section.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "server/config/field_section.hpp"
#include "server/config/module_sections.hpp"
#include "server/config/part_section.hpp"
#include "server/config/record_section.hpp"

namespace tidepool::detail {
namespace {

bool gives(const TableRow& row, std::string_view setting) { return std::ranges::count(row.given, setting) > 0; }
bool is_from_table(const TableRow& row) { return gives(row, "size"); }

/// The settings that a table's row always has.
void read_identity(const Setting& section, PoolDesc& pool) {
  if (const auto* kind = section.find("kind")) pool.kind = kind->word(PoolKind::effect);
  if (const auto* asset = section.find("asset")) pool.asset = asset->asset();
  if (const auto* size = section.find("size")) {
    pool.size = size->count(pool.kind == PoolKind::ai ? 1 : 0, limits::kMaxPoolSize);
  }
  if (const auto* system = section.find("effect_system")) {
    if (pool.kind != PoolKind::effect) refuse(system->key_place, R"(effect_system needs kind = "effect")");
    pool.effect_system = system->word(EffectSystem::particle);
  }
}

void read_behaviour(const Setting& section, PoolDesc& pool) {
  if (const auto* max = section.find("max")) pool.max = max->count(pool.size, limits::kMaxPoolSlots);
  if (const auto* lifespan = section.find("lifespan")) pool.lifespan = lifespan->real();
  if (const auto* linger = section.find("overflow_linger")) pool.overflow_linger = linger->real();
  if (const auto* policy = section.find("when_full")) pool.when_full = policy->word(WhenFull::recycle);
  if (const auto* visibility = section.find("visibility")) pool.visibility = visibility->word(Visibility::hidden);
  if (const auto* priority = section.find("priority")) pool.priority = priority->word(Priority::high);
}

}  // namespace

void PoolCollector::add_rows(std::vector<TableRow> rows) {
  for (TableRow& row : rows) {
    const std::string origin = row.pool.origin;
    if (row.skipped) {
      skipped_.emplace(row.pool.name, origin);
    } else {
      add(std::move(row), origin, "");
    }
  }
}

void PoolCollector::add_section(const Setting& section, const Manifest& manifest) {
  WordList keys{"kind",       "asset",    "size",          "max",    "lifespan", "overflow_linger", "when_full",
                "visibility", "priority", "effect_system", "fields", "sockets",  "lists",           "parts"};
  std::ranges::copy(module_pool_keys(), std::back_inserter(keys));
  section.allow(keys);
  TableRow& row = section.find("size") != nullptr ? declare(section) : extend(section);
  if (section.find("lifespan") != nullptr) row.given.emplace_back("lifespan");
  PoolDesc& pool = row.pool;
  read_identity(section, pool);
  read_behaviour(section, pool);
  if (const auto* fields = section.find("fields")) pool.fields = read_fields(*fields, manifest);
  if (const auto* sockets = section.find("sockets")) pool.sockets = read_sockets(*sockets);
  if (const auto* lists = section.find("lists")) pool.lists = read_lists(*lists, manifest);
  if (const auto* parts = section.find("parts")) pool.parts = parts->flag();
  section.check(check_pool(pool));
}

void PoolCollector::move_into(GameConfig& game) {
  for (TableRow& row : pools_) {
    // An effect table must have this column, so an empty cell is probably an oversight.
    if (is_from_table(row) && row.pool.kind == PoolKind::effect && !gives(row, "lifespan")) {
      game.warnings.push_back(row.pool.origin + ": effect " + quote(row.pool.name) +
                              " has no lifespan, so it lasts for ever: write 0 if that is meant");
    }
    if (row.unended) game.unended_rows.push_back({row.pool.name, row.pool.origin, row.given.size()});
    game.manifest.pools.push_back(std::move(row.pool));
  }
  *this = {};
}

TableRow& PoolCollector::add(TableRow row, const std::string& where, const std::string& advice) {
  if (const auto [first, fresh] = by_name_.emplace(row.pool.name, pools_.size()); !fresh) {
    throw LoadError(where + ": pool " + quote(row.pool.name) + " is already declared at " +
                    pools_[first->second].pool.origin + advice);
  }
  if (pools_.size() == limits::kMaxPools) {
    throw LoadError(where + ": too many pools, expected at most " + std::to_string(limits::kMaxPools));
  }
  return pools_.emplace_back(std::move(row));
}

TableRow& PoolCollector::declare(const Setting& section) {
  TableRow row;
  row.pool.name = section.key;
  row.pool.origin = FileLocation{section.key_place.file, section.key_place.line}.text();
  return add(std::move(row), section.key_place.text(), ": leave out size to extend that row");
}

TableRow& PoolCollector::extend(const Setting& section) {
  const auto found = by_name_.find(section.key);
  if (found == by_name_.end()) {
    WordList names;
    for (const TableRow& row : pools_) {
      if (is_from_table(row)) names.push_back(row.pool.name);
    }
    const auto skipped = skipped_.find(section.key);
    const std::string hint =
        skipped != skipped_.end() ? " (the asset at " + skipped->second + " is None)" : suggestion(section.key, names);
    refuse(section.key_place,
           "no table has a pool " + quote(section.key) + " to extend" + hint + ": add size to declare it here");
  }
  TableRow& row = pools_[found->second];
  for (const Setting& entry : section.entries()) {
    if (!gives(row, entry.key)) continue;
    refuse(entry.key_place, entry.key + " of pool " + quote(section.key) + " is already given at " + row.pool.origin +
                                ": keep it in one place");
  }
  return row;
}

}  // namespace tidepool::detail
