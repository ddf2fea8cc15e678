#include "server/config/table_columns.hpp"

#include <algorithm>
#include <array>

#include "common/base/text.hpp"

namespace tidepool::detail {
namespace {

struct AssetColumn {
  std::string_view name;
  PoolKind kind;
  EffectSystem effect_system;
};

constexpr std::array<AssetColumn, 4> kAssetColumns = {{
    {"ActorClass", PoolKind::actor, EffectSystem::none},
    {"AICharacterClass", PoolKind::ai, EffectSystem::none},
    {"NiagaraSystem", PoolKind::effect, EffectSystem::niagara},
    {"ParticleSystem", PoolKind::effect, EffectSystem::particle},
}};
constexpr std::string_view kAnyAsset = "ActorClass, AICharacterClass, NiagaraSystem or ParticleSystem";

/// Our name for the column that has this header, or nothing. A team's own header takes the place of ours.
std::string_view meaning_of(std::string_view header, const ColumnNames& names) {
  const std::string key = folded(header);
  for (const auto& [ours, theirs] : names) {
    if (folded(theirs) == key) return ours;
  }
  for (const std::string_view ours : known_columns()) {
    if (folded(ours) == key && !names.contains(ours)) return ours;
  }
  return {};
}

const AssetColumn* asset_column(std::string_view meaning) {
  const auto found = std::ranges::find(kAssetColumns, meaning, &AssetColumn::name);
  return found != kAssetColumns.end() ? &*found : nullptr;
}

bool heads_names(std::string_view header) {
  return header == "---" || folded(header) == "name" || folded(header) == "rowname";
}

/// Lets each column of a header be claimed once, and tracks which are left.
class Header {
 public:
  Header(const TextGrid& grid, const ColumnNames& names)
      : grid_(grid), names_(names), taken_(grid.header.cells.size()) {
    for (const TextCell& cell : grid.header.cells) meanings_.push_back(meaning_of(cell.text, names));
  }

  std::optional<std::size_t> take(std::string_view meaning) {
    std::optional<std::size_t> found;
    for (std::size_t column = 0; column < meanings_.size(); ++column) {
      if (meanings_[column] != meaning) continue;
      if (found) refuse_pair(*found, column, std::string(meaning));
      found = column;
      taken_[column] = true;
    }
    if (const auto theirs = names_.find(meaning); !found && theirs != names_.end()) {
      refuse_missing(theirs->second, "the game file names it for " + std::string(meaning));
    }
    return found;
  }

  std::size_t require(std::string_view meaning) {
    if (const auto column = take(meaning)) return *column;
    refuse_missing(meaning, "add it, or map your own header to it with `columns` in the game file");
  }

  /// Whether each row says its own kind, as in a table that has no asset column of Unreal's.
  [[nodiscard]] bool mixes_kinds() const {
    const auto has = [this](std::string_view meaning) { return std::ranges::count(meanings_, meaning) > 0; };
    const auto is_here = [&](const AssetColumn& asset) { return has(asset.name) || names_.contains(asset.name); };
    return has("Kind") && has("Asset") && std::ranges::none_of(kAssetColumns, is_here);
  }

  /// One that the game file maps is preferred, so that a table with several can be used.
  const AssetColumn& asset() const {
    const auto mapped = [&](const AssetColumn& asset) { return names_.contains(asset.name); };
    if (const auto chosen = std::ranges::find_if(kAssetColumns, mapped); chosen != kAssetColumns.end()) return *chosen;
    std::optional<std::size_t> found;
    for (std::size_t column = 0; column < meanings_.size(); ++column) {
      if (asset_column(meanings_[column]) == nullptr) continue;
      if (found) refuse_pair(*found, column, "the asset");
      found = column;
    }
    if (found) return *asset_column(meanings_[*found]);
    refuse({grid_.file, grid_.header.line},
           "the header has no asset column, expected " + std::string(kAnyAsset) + "; it has " + leftovers());
  }

  /// Claims the first column, unless the header shows that columns were reordered. Call it after claiming all others.
  std::size_t take_row_name() {
    if (names_.contains("RowName")) return require("RowName");
    std::size_t first = 0;
    // A sheet's table need not start in column A.
    while (is_empty(first) && !taken_[first + 1]) ++first;
    std::size_t named = first;
    while (named < taken_.size() && (taken_[named] || !heads_names(text(named)))) ++named;
    if (named == taken_.size()) {
      if (taken_[first]) {
        grid_.refuse_cell(grid_.header, first,
                          mismatch_message("the first column", quote(text(first)), "the row names"));
      }
      named = first;
    } else if (named != first && !taken_[first] && grid_.separator != 0 && folded(text(named)) == "name") {
      // `Name` may be a display name beside the row name. Beside a running number, it may well be the row name itself.
      const std::string_view top = grid_.rows.empty() ? "" : grid_.rows.front().text(first);
      if (top == "0" || top == "1") refuse_pair(first, named, "the row name");
      named = first;
    }
    taken_[named] = true;
    return named;
  }

  /// Lists the columns that were not claimed. Empty if there are none.
  [[nodiscard]] std::string leftovers() const {
    WordList unused = known_columns();
    std::erase_if(unused, [&](std::string_view ours) { return std::ranges::count(meanings_, ours) > 0; });
    std::erase(unused, "RowName");
    std::string out;
    for (std::size_t column = 0; column < taken_.size(); ++column) {
      if (taken_[column] || is_empty(column)) continue;
      if (!out.empty()) out += ", ";
      out += text(column).empty() ? "column " + std::to_string(column + 1) : quote(text(column));
      if (meanings_[column].empty()) out += suggestion(text(column), unused);
    }
    return out;
  }

 private:
  [[nodiscard]] std::string_view text(std::size_t column) const { return grid_.header.text(column); }

  [[nodiscard]] bool is_empty(std::size_t column) const {
    return text(column).empty() &&
           std::ranges::all_of(grid_.rows, [&](const TextRow& row) { return row.text(column).empty(); });
  }

  [[noreturn]] void refuse_pair(std::size_t first, std::size_t second, const std::string& what) const {
    grid_.refuse_cell(grid_.header, second,
                      quote(text(second)) + " and column " + std::to_string(first + 1) + ", " + quote(text(first)) +
                          ", could each be " + what + ": remove or rename one");
  }

  [[noreturn]] void refuse_missing(std::string_view header, const std::string& advice) const {
    WordList spare;
    for (std::size_t column = 0; column < meanings_.size(); ++column) {
      if (meanings_[column].empty()) spare.push_back(text(column));
    }
    refuse({grid_.file, grid_.header.line},
           "the header has no column " + quote(header) + suggestion(header, spare) + ": " + advice);
  }

  const TextGrid& grid_;
  const ColumnNames& names_;
  WordList meanings_;
  std::vector<bool> taken_;
};

std::optional<std::size_t> take_lifespan(Header& header, PoolKind kind, const ColumnNames& names) {
  if (names.contains("EffectLifespan")) return header.take("EffectLifespan");
  if (names.contains("Lifespan") || kind == PoolKind::actor) return header.take("Lifespan");
  if (kind == PoolKind::ai) return {};
  if (const auto column = header.take("EffectLifespan")) return column;
  if (const auto column = header.take("Lifespan")) return column;
  return header.require("EffectLifespan");
}

}  // namespace

const WordList& known_columns() {
  static const WordList columns = {"RowName",  "ActorClass", "AICharacterClass", "NiagaraSystem", "ParticleSystem",
                                   "PoolSize", "Lifespan",   "EffectLifespan",   "MaxSize",       "OverflowLinger",
                                   "Kind",     "Asset"};
  return columns;
}

bool are_alternatives(std::string_view column, std::string_view other) {
  const bool lifespans = column.ends_with("Lifespan") && other.ends_with("Lifespan");
  return lifespans || (asset_column(column) != nullptr && asset_column(other) != nullptr);
}

HeaderMatch match_header(const TextRow& row, const ColumnNames& names) {
  bool asset = false, size = false, known = false, kind = false, any_asset = false;
  for (const TextCell& cell : row.cells) {
    if (cell.text.empty() || cell.text.size() > limits::kMaxNameLength) continue;
    const std::string_view meaning = meaning_of(cell.text, names);
    asset = asset || asset_column(meaning) != nullptr;
    kind = kind || meaning == "Kind";
    any_asset = any_asset || meaning == "Asset";
    size = size || meaning == "PoolSize";
    known = known || !meaning.empty() || heads_names(cell.text);
  }
  if ((asset || (kind && any_asset)) && size) return HeaderMatch::full;
  return known && row.cells.size() > 1 ? HeaderMatch::partial : HeaderMatch::none;
}

TableLayout find_columns(const TextGrid& grid, const ColumnNames& names) {
  if (grid.header.cells.empty()) {
    refuse({grid.file, 1}, "no header found, expected a row with the row name's column, then " +
                               std::string(kAnyAsset) + ", and PoolSize, separated by commas, semicolons or tabs");
  }
  Header header(grid, names);
  const bool mixed = header.mixes_kinds();
  const AssetColumn asset = mixed ? AssetColumn{"Asset", PoolKind::actor, EffectSystem::none} : header.asset();
  TableLayout columns{.kind = asset.kind, .effect_system = asset.effect_system};
  if (mixed) columns.row_kind = header.require("Kind");
  columns.asset = header.require(asset.name);
  columns.size = header.require("PoolSize");
  columns.lifespan = take_lifespan(header, asset.kind, names);
  columns.max = header.take("MaxSize");
  columns.overflow_linger = header.take("OverflowLinger");
  columns.name = header.take_row_name();
  if (const std::string ignored = header.leftovers(); !ignored.empty()) {
    columns.warning = FileLocation{grid.file, grid.header.line}.text() + ": ignored columns: " + ignored;
  }
  return columns;
}

}  // namespace tidepool::detail
