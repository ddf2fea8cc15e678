#include "common/base/wording.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "common/base/text.hpp"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {
namespace {

/// ASCII white space, then no-break, narrow no-break, zero-width and ideographic spaces, and a byte order mark.
constexpr std::array<std::string_view, 8> kSpaces = {" ", "\t", "\n", "\u00a0", "\u202f", "\u200b", "\u3000", "\ufeff"};

std::size_t leading_space(std::string_view text) {
  const auto found = std::ranges::find_if(kSpaces, [&](std::string_view space) { return text.starts_with(space); });
  return found != kSpaces.end() ? found->size() : 0;
}

std::size_t trailing_space(std::string_view text) {
  const auto found = std::ranges::find_if(kSpaces, [&](std::string_view space) { return text.ends_with(space); });
  return found != kSpaces.end() ? found->size() : 0;
}

/// The edit distance: how many letters must be added, dropped, changed or swapped to turn one word into the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1), above = row, two_above = row;
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0U : 1U)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (const std::size_t length = leading_space(text)) text.remove_prefix(length);
  while (const std::size_t length = trailing_space(text)) text.remove_suffix(length);
  return text;
}

std::string folded(std::string_view text) {
  std::string out;
  for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(1))) {
    const char letter = text.front();
    if (letter == '_' || letter == '-') continue;
    out += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return out;
}

std::string either(const WordList& words) {
  std::string out;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) out += i + 1 < words.size() ? ", " : " or ";
    out += words[i];
  }
  return out;
}

std::string suggestion(std::string_view given, const WordList& words) {
  const std::string typed = folded(given.substr(0, limits::kMaxNameLength));
  std::string_view best;
  std::size_t fewest = std::string::npos;
  for (const std::string_view word : words) {
    const std::string meant = folded(word.substr(0, limits::kMaxNameLength));
    const std::size_t shorter = std::min(typed.size(), meant.size());
    const std::size_t edits = edit_distance(typed, meant);
    // A word that contains the other, as `integer` does `int`, matches whatever the edit distance.
    const bool within =
        shorter >= 3 && (typed.find(meant) != std::string::npos || meant.find(typed) != std::string::npos);
    if ((within || edits <= shorter / 3) && edits < fewest) {
      best = word;
      fewest = edits;
    }
  }
  return best.empty() ? "" : " (did you mean " + quote(best) + "?)";
}

}  // namespace tidepool::detail
