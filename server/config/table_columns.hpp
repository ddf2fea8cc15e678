// Works out from a pool table's header which column holds which setting.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "common/base/wording.hpp"
#include "server/config/csv_grid.hpp"
#include "server/config/grid.hpp"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {

/// A team's own headers, by our name for the column.
using ColumnNames = std::map<std::string, std::string, std::less<>>;

/// Our names for the columns: the keys that `ColumnNames` may have.
const WordList& known_columns();

/// Whether two of our names are for the same thing, as any two asset columns are.
bool are_alternatives(std::string_view column, std::string_view other);

/// The index of each column, counted from zero.
struct TableLayout {
  PoolKind kind = PoolKind::actor;
  EffectSystem effect_system = EffectSystem::none;
  std::size_t name = 0, asset = 0, size = 0;
  std::optional<std::size_t> lifespan{}, max{}, overflow_linger{};
  std::optional<std::size_t> row_kind{};  ///< If there is one, it takes the place of `kind` and `effect_system`.
  std::string warning{};                  ///< Lists the columns that are ignored, if there are any.
};

/// Rates a row as a header. A full match has an asset column and a size column.
HeaderMatch match_header(const TextRow& row, const ColumnNames& names);

/// Refuses a header that lacks a column, or leaves any doubt about which one is meant.
TableLayout find_columns(const TextGrid& grid, const ColumnNames& names);

}  // namespace tidepool::detail
