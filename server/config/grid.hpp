// A pool table as rows of text, which the CSV and JSON parsers both produce.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "server/config/load_error.hpp"

namespace tidepool::detail {

struct TextCell {
  std::string text{};    ///< Unquoted and trimmed.
  std::size_t line = 0;  ///< Zero if the row does not have this cell.
};

struct TextRow {
  std::size_t line = 0;
  std::vector<TextCell> cells{};

  /// Empty past the row's end.
  [[nodiscard]] std::string_view text(std::size_t column) const {
    return column < cells.size() ? cells[column].text : std::string_view();
  }
};

struct TextGrid {
  std::string_view file{};
  char separator = 0;             ///< Between cells. Zero in JSON.
  std::vector<TextRow> titles{};  ///< The rows above the header.
  TextRow header{};
  std::vector<TextRow> rows{};  ///< Blank rows are left out.
  bool unended = false;         ///< The last row has no newline after it.

  /// Refuses the table for what is in one cell. `column` counts from zero.
  [[noreturn]] void refuse_cell(const TextRow& row, std::size_t column, const std::string& message) const {
    const bool present = column < row.cells.size() && row.cells[column].line != 0;
    refuse({file, present ? row.cells[column].line : row.line},
           message + " (column " + std::to_string(column + 1) + ")");
  }
};

}  // namespace tidepool::detail
