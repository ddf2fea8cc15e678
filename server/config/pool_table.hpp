// Converts the rows of one pool table into pool descriptions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/wording.hpp"
#include "server/config/table_columns.hpp"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {

struct TableRow {
  PoolDesc pool{};
  WordList given{};      ///< The settings that the row has a value for, as `game.toml` spells them.
  bool skipped = false;  ///< Its asset is `None`, so the pool has only a name and an origin.
  bool unended = false;  ///< The file ends in this row, with no line end.
};

/// Reads CSV or JSON, whichever `text` is, and adds to `warnings`.
std::vector<TableRow> read_pool_table(std::string_view file, std::string_view text, const ColumnNames& names,
                                      std::vector<std::string>& warnings);

}  // namespace tidepool::detail
