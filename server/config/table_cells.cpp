#include "server/config/table_cells.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "common/base/wording.hpp"

namespace tidepool::detail {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// A word processor turns straight quotes into curly ones.
bool has_quotes(std::string_view text) {
  constexpr std::array<std::string_view, 6> kQuotes = {"'", "\"", "\u2018", "\u2019", "\u201c", "\u201d"};
  return std::ranges::any_of(kQuotes, [&](std::string_view mark) { return text.find(mark) != kNowhere; });
}

/// A space or an apostrophe between groups of three digits is never a decimal mark, so it is not in doubt.
std::string without_grouping(std::string_view text) {
  constexpr std::array<std::string_view, 6> kMarks = {" ", "\u00a0", "\u2009", "\u202f", "'", "\u2019"};
  const auto digits_in = [](std::string_view rest) {
    return std::min(rest.find_first_not_of("0123456789"), rest.size());
  };
  const std::size_t lead = digits_in(text);
  std::string plain(text.substr(0, lead));
  text.remove_prefix(lead);
  while (lead >= 1 && lead <= 3) {
    const auto mark = std::ranges::find_if(kMarks, [&](std::string_view one) { return text.starts_with(one); });
    if (mark == kMarks.end() || digits_in(text.substr(mark->size())) != 3) break;
    plain += text.substr(mark->size(), 3);
    text.remove_prefix(mark->size() + 3);
  }
  return plain += text;
}

}  // namespace

bool is_digits(std::string_view text) { return !text.empty() && text.find_first_not_of("0123456789") == kNowhere; }

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::string digits = without_grouping(text);
  std::ranges::replace(digits, ',', '.');
  const char* const last = digits.data() + digits.size();
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), last, value);
  if (error != std::errc() || end != last || !std::isfinite(value)) return {};
  return value;
}

char mark_in(std::string_view text) {
  const std::size_t mark = text.find_first_of(".,");
  return mark != kNowhere ? text[mark] : '\0';
}

bool may_be_thousands(std::string_view text) {
  if (text.starts_with('+') || text.starts_with('-')) text.remove_prefix(1);
  const std::size_t mark = text.find_first_of(".,");
  return mark <= 3 && text.size() == mark + 4 && text.front() != '0' && is_digits(text.substr(0, mark)) &&
         is_digits(text.substr(mark + 1));
}

std::optional<std::string_view> object_path(std::string_view asset) {
  if (const std::size_t open = asset.find('\''); open != kNowhere) {
    if (!asset.ends_with('\'') || open + 1 == asset.size()) return {};
    asset = asset.substr(open + 1, asset.size() - open - 2);
    // Unreal 4 puts double quotes inside the single ones.
    if (asset.size() >= 2 && asset.starts_with('"') && asset.ends_with('"')) asset = asset.substr(1, asset.size() - 2);
  }
  if (has_quotes(asset)) return {};
  return trimmed(asset);
}

bool may_be_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != kNowhere && std::string_view("=+-@").find(text[first]) != kNowhere;
}

bool is_placeholder(std::string_view text) {
  constexpr std::array<std::string_view, 11> kWords = {"",    "?",    "\u2013", "\u2014", "n/a",  "na",
                                                       "nan", "null", "\\n",    "[...]",  "{...}"};
  const bool formula_or_error = text.starts_with('=') || text.starts_with('#');
  return formula_or_error || std::ranges::count(kWords, folded(text)) > 0;
}

}  // namespace tidepool::detail
