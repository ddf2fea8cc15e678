#include "server/config/csv_grid.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "common/base/wording.hpp"
#include "server/config/file_limits.hpp"

namespace tidepool::detail {
namespace {

constexpr std::string_view kSeparators = ",;\t";

/// Reads rows one by one. A copy continues from the same position, so that each separator can be tried. It records a
/// syntax error instead of throwing, since a title row may contain anything.
class Scanner {
 public:
  struct Fault {
    std::size_t column = 0;
    std::string message{};  ///< Empty if the row is valid.
  };

  Scanner(std::string_view text, std::size_t line, char separator) : rest_(text), line_(line), separator_(separator) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] char separator() const { return separator_; }
  /// The error in the last row that was read.
  [[nodiscard]] const Fault& fault() const { return fault_; }

  TextRow next_row() {
    TextRow row{.line = line_};
    fault_ = {};
    for (bool more = true; more; more = take(separator_)) {
      TextCell cell{.line = line_};
      cell.text = trimmed(next_cell(row.cells.size()));
      // A sheet with formatted but empty columns saves thousands of them.
      if (row.cells.size() < kMaxColumns) {
        row.cells.push_back(std::move(cell));
      } else if (!cell.text.empty()) {
        note(kMaxColumns, "the row is too wide, expected at most " + std::to_string(kMaxColumns) + " columns");
      }
    }
    if (take('\n')) ++line_;
    return row;
  }

 private:
  bool take(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view take_until(char stop, char other_stop) {
    std::size_t length = 0;
    while (length < rest_.size() && rest_[length] != stop && rest_[length] != other_stop) ++length;
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  void note(std::size_t column, const std::string& message) {
    if (fault_.message.empty()) fault_ = {column, message};
  }

  std::string next_cell(std::size_t column) {
    const std::string_view start = rest_;
    const std::string_view bare = take_until(separator_, '\n');
    if (!trimmed(bare).starts_with('"')) return std::string(bare);
    rest_ = start.substr(bare.find('"') + 1);
    std::string text;
    for (bool open = true; open;) {
      text += take_until('"', '"');
      if (!take('"')) note(column, "a quote opens here and never closes");
      open = take('"');
      if (open) text += '"';
    }
    line_ += static_cast<std::size_t>(std::ranges::count(text, '\n'));
    if (const std::string_view tail = trimmed(take_until(separator_, '\n')); !tail.empty() && fault_.message.empty()) {
      note(column, quote(tail) + " follows a closing quote, expected the cell to end, or \"\" for a quote inside it");
    }
    return text;
  }

  std::string_view rest_;
  std::size_t line_;
  char separator_;
  Fault fault_;
};

bool is_blank(const TextRow& row) {
  return std::ranges::all_of(row.cells, [](const TextCell& cell) { return cell.text.empty(); });
}

/// The separator that Excel's `sep=;` line asks for, or else all the usual ones.
std::string_view separators_of(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  const bool stated = text.size() > 4 && folded(text.substr(0, 4)) == "sep=" && text[4] != '\n' && text[4] != '"';
  return stated ? text.substr(4, 1) : kSeparators;
}

/// Returns a scanner positioned at the header row, or at the end if there is no header.
Scanner find_header(std::string_view text, const std::function<HeaderMatch(const TextRow&)>& header_match) {
  const std::string_view separators = separators_of(text);
  Scanner best({}, 0, separators.front());
  std::size_t titles = 0;
  for (std::size_t line = 1; !text.empty() && titles <= kMaxTitleRows; ++line) {
    const std::string_view first = text.substr(0, text.find('\n'));
    if (first.find_first_not_of(" \t,;\"") != std::string_view::npos) {
      for (const char separator : separators) {
        Scanner start(text, line, separator);
        const HeaderMatch found = header_match(Scanner(start).next_row());
        if (found == HeaderMatch::full) return start;
        if (found == HeaderMatch::partial && best.done()) best = start;
      }
      ++titles;
    }
    text.remove_prefix(std::min(first.size() + 1, text.size()));
  }
  return best;
}

TextRow next_sound_row(Scanner& scanner, const TextGrid& grid) {
  TextRow row = scanner.next_row();
  if (const auto& [column, message] = scanner.fault(); !message.empty()) grid.refuse_cell(row, column, message);
  return row;
}

/// Reads the titles line by line, so that a stray quote in one cannot hide the next.
std::vector<TextRow> titles_of(std::string_view text, const TextGrid& grid) {
  std::vector<TextRow> titles;
  for (std::size_t line = 1; line < grid.header.line; ++line) {
    const std::size_t end = text.find('\n');
    TextRow row = Scanner(text.substr(0, end), line, grid.separator).next_row();
    if (!is_blank(row) && titles.size() <= kMaxTitleRows) titles.push_back(std::move(row));
    text.remove_prefix(end + 1);
  }
  return titles;
}

}  // namespace

TextGrid read_csv_grid(std::string_view file, std::string_view text,
                       const std::function<HeaderMatch(const TextRow&)>& header_match) {
  Scanner scanner = find_header(text, header_match);
  TextGrid grid{.file = file, .separator = scanner.separator()};
  if (scanner.done()) return grid;
  grid.header = next_sound_row(scanner, grid);
  grid.titles = titles_of(text, grid);
  while (!scanner.done()) {
    TextRow row = next_sound_row(scanner, grid);
    if (is_blank(row)) continue;
    if (grid.rows.size() == kMaxRows) {
      refuse({file, row.line}, "the table is too long, expected at most " + std::to_string(kMaxRows) + " rows");
    }
    grid.rows.push_back(std::move(row));
    grid.unended = scanner.done() && !text.ends_with('\n');
  }
  return grid;
}

}  // namespace tidepool::detail
