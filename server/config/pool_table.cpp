#include "server/config/pool_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "common/base/text.hpp"
#include "common/schema/validate.hpp"
#include "server/config/csv_grid.hpp"
#include "server/config/json_grid.hpp"
#include "server/config/table_cells.hpp"

namespace tidepool::detail {
namespace {

/// Returns the table's decimal mark, judged by its numbers or else by its separator. Zero means that it is ambiguous.
char decimal_mark(const TextGrid& grid, const TableLayout& columns) {
  if (grid.separator == 0) return '.';
  std::set<char> marks;
  for (const TextRow& row : grid.rows) {
    for (const auto& column : {std::optional(columns.size), columns.max, columns.lifespan, columns.overflow_linger}) {
      const std::string_view text = column ? row.text(*column) : "";
      if (mark_in(text) != 0 && !may_be_thousands(text) && parse_number(text)) marks.insert(mark_in(text));
    }
  }
  if (!marks.empty()) return marks.size() == 1 ? *marks.begin() : '\0';
  if (grid.separator == ',') return '.';
  return grid.separator == ';' ? ',' : '\0';
}

/// Refuses a pool's row above the header. Sorting a sheet can put it there, where it would be skipped as a title.
void check_titles(const TextGrid& grid, const TableLayout& columns) {
  for (const TextRow& row : grid.titles) {
    if (object_path(row.text(columns.asset)).value_or("").starts_with('/') && parse_number(row.text(columns.size))) {
      refuse({grid.file, row.line},
             "this row looks like a pool, expected it below the header on line " + std::to_string(grid.header.line));
    }
  }
}

/// Whether all that the row holds is in columns that are ignored.
bool is_only_remarks(const TextRow& row, const TableLayout& columns) {
  const std::array<std::optional<std::size_t>, 6> read = {columns.name, columns.asset,    columns.size,
                                                          columns.max,  columns.lifespan, columns.overflow_linger};
  return std::ranges::all_of(read, [&](const auto& column) { return !column || row.text(*column).empty(); });
}

/// Warns of a last row that seems cut short. Programs that omit empty last cells do so in every row, and end each line.
void check_last_row(const TextGrid& grid, const TableLayout& columns, std::vector<std::string>& warnings) {
  if (grid.separator == 0 || grid.rows.empty()) return;
  const TextRow& last = grid.rows.back();
  const std::size_t width = last.cells.size();
  const auto is_full = [&](const TextRow& row) { return row.cells.size() >= grid.header.cells.size(); };
  const bool stands_out = grid.rows.size() > 1 && std::all_of(grid.rows.begin(), grid.rows.end() - 1, is_full);
  const std::size_t needed =
      *std::max({std::optional(columns.size), columns.max, columns.lifespan, columns.overflow_linger});
  if (width > needed || !(grid.unended || stands_out) || is_only_remarks(last, columns)) return;
  warnings.push_back(FileLocation{grid.file, last.line}.text() + ": the last row stops before " +
                     quote(grid.header.text(width)) +
                     ", so the file may be cut short: if it is whole, give the row a cell for each header");
}

class RowReader {
 public:
  RowReader(const TextGrid& grid, const TableLayout& columns)
      : grid_(grid), columns_(columns), decimal_mark_(decimal_mark(grid, columns)) {}

  [[nodiscard]] TableRow read(const TextRow& row) const {
    check_width(row);
    TableRow out{.given = {"kind", "asset", "size", "effect_system"}};
    PoolDesc& pool = out.pool;
    pool.origin = FileLocation{grid_.file, row.line}.text();
    pool.name = row.text(columns_.name);
    if (grid_.separator != 0 && pool.name.starts_with('\'') && may_be_formula(pool.name)) pool.name.erase(0, 1);
    pool.asset = asset(row);
    out.unended = grid_.unended && &row == &grid_.rows.back();
    out.skipped = folded(pool.asset) == "none";
    if (out.skipped) return out;
    pool.kind = columns_.kind;
    pool.effect_system = columns_.effect_system;
    if (columns_.row_kind) read_kind(row, *columns_.row_kind, pool);
    pool.size = whole(row, columns_.size, pool.kind == PoolKind::ai ? 1 : 0, limits::kMaxPoolSize);
    const auto gives = [&](std::string_view setting, std::optional<std::size_t> column) {
      if (!column || row.text(*column).empty()) return false;
      out.given.push_back(setting);
      return true;
    };
    if (gives("max", columns_.max)) pool.max = whole(row, *columns_.max, pool.size, limits::kMaxPoolSlots);
    if (gives("lifespan", columns_.lifespan)) pool.lifespan = seconds(row, *columns_.lifespan);
    if (gives("overflow_linger", columns_.overflow_linger)) {
      pool.overflow_linger = seconds(row, *columns_.overflow_linger);
    }
    // The numbers are in range by now, so an error is in one of the two texts.
    if (const auto error = check_pool(pool)) refuse_text(row, *error);
    return out;
  }

 private:
  [[noreturn]] void refuse_value(const TextRow& row, std::size_t column, const std::string& right) const {
    const std::string_view text = row.text(column);
    grid_.refuse_cell(row, column,
                      mismatch_message(grid_.header.text(column), text.empty() ? "empty" : quote(text), right));
  }

  [[noreturn]] void refuse_text(const TextRow& row, const DeclarationError& error) const {
    const std::size_t column = error.key == "asset" ? columns_.asset : columns_.name;
    grid_.refuse_cell(row, column, "the row's " + error.message);
  }

  /// An unquoted separator inside a value moves every cell after it.
  void check_width(const TextRow& row) const {
    const std::size_t width = grid_.header.cells.size();
    for (std::size_t column = width; column < row.cells.size(); ++column) {
      if (row.text(column).empty()) continue;
      grid_.refuse_cell(row, column,
                        quote(row.text(column)) + " is beyond the header's " + std::to_string(width) +
                            " columns: put quotes round a value that contains " + quote({&grid_.separator, 1}));
    }
    if (grid_.separator != ',') return;
    // A decimal comma can also push a digit into an empty or unnamed column, and leave nothing beyond the header.
    for (const auto& column : {columns_.lifespan, columns_.overflow_linger}) {
      if (!column || !is_digits(row.text(*column)) || !is_digits(row.text(*column + 1))) continue;
      if (row.cells.size() <= width && !grid_.header.text(*column + 1).empty()) continue;
      const std::string joined = std::string(row.text(*column)) + "," + std::string(row.text(*column + 1));
      grid_.refuse_cell(row, *column,
                        quote(joined) + " could be one number or two cells: write a decimal point, or give the row " +
                            "one cell for each header");
    }
  }

  void read_kind(const TextRow& row, std::size_t column, PoolDesc& pool) const {
    const std::string word = folded(row.text(column));
    for (const PoolKind kind : {PoolKind::actor, PoolKind::ai, PoolKind::effect}) {
      pool.kind = kind;
      if (word == to_string(kind)) return;
    }
    for (const EffectSystem system : {EffectSystem::niagara, EffectSystem::particle}) {
      pool.effect_system = system;
      if (word == to_string(system)) return;
    }
    refuse_value(row, column, "actor, ai, effect, niagara or particle");
  }

  [[nodiscard]] std::string_view asset(const TextRow& row) const {
    if (columns_.row_kind && row.text(columns_.asset).empty()) return {};
    const auto path = object_path(row.text(columns_.asset));
    if (path && !is_placeholder(*path)) return *path;
    refuse_value(row, columns_.asset, "/Game/Path.Name, Class'/Game/Path.Name', or None to skip the row");
  }

  [[nodiscard]] std::optional<double> number_in(const TextRow& row, std::size_t column) const {
    const std::string_view text = row.text(column);
    const auto value = parse_number(text);
    if (value && may_be_thousands(text) && mark_in(text) != decimal_mark_) {
      refuse_value(row, column,
                   number(std::round(*value * 1000)) + " or " + std::string(text) + "0: as it is, " +
                       quote(std::string(1, mark_in(text))) + " could mark thousands or decimals");
    }
    return value;
  }

  [[nodiscard]] std::uint32_t whole(const TextRow& row, std::size_t column, std::uint32_t low,
                                    std::uint32_t high) const {
    const auto value = number_in(row, column);
    if (value && *value >= low && *value <= high && *value == std::trunc(*value)) {
      return static_cast<std::uint32_t>(*value);
    }
    refuse_value(row, column, "a whole number from " + number(low) + " to " + number(high));
  }

  [[nodiscard]] double seconds(const TextRow& row, std::size_t column) const {
    const auto value = number_in(row, column);
    if (value && std::abs(*value) <= limits::kMaxSeconds) return *value;
    refuse_value(row, column, "a number of seconds, at most " + number(limits::kMaxSeconds));
  }

  const TextGrid& grid_;
  const TableLayout& columns_;
  char decimal_mark_;
};

}  // namespace

std::vector<TableRow> read_pool_table(std::string_view file, std::string_view text, const ColumnNames& names,
                                      std::vector<std::string>& warnings) {
  const auto header_match = [&](const TextRow& row) { return match_header(row, names); };
  const bool json = looks_like_json(text);
  const TextGrid grid = json ? read_json_grid(file, text) : read_csv_grid(file, text, header_match);
  std::vector<TableRow> rows;
  // A JSON table with no rows has no header either.
  if (!json || !grid.rows.empty()) {
    const TableLayout columns = find_columns(grid, names);
    check_titles(grid, columns);
    if (!columns.warning.empty()) warnings.push_back(columns.warning);
    const RowReader reader(grid, columns);
    for (const TextRow& row : grid.rows) {
      if (!is_only_remarks(row, columns)) rows.push_back(reader.read(row));
    }
    check_last_row(grid, columns, warnings);
  }
  for (const TableRow& row : rows) {
    if (row.skipped)
      warnings.push_back(row.pool.origin + ": skipped row " + quote(row.pool.name) + ": its asset is None");
  }
  if (rows.empty()) warnings.push_back(FileLocation{file}.text() + ": the table has no rows");
  return rows;
}

}  // namespace tidepool::detail
