// Parses the text of one table cell: numbers, asset paths and placeholders.
#pragma once

#include <optional>
#include <string_view>

namespace tidepool::detail {

/// Nothing but digits, and at least one.
bool is_digits(std::string_view text);

/// A finite number, with a point or a comma as its decimal mark. Only spaces or apostrophes may group thousands.
std::optional<double> parse_number(std::string_view text);

/// The point or comma in a number, or zero.
char mark_in(std::string_view text);

/// Whether the mark could as well be grouping thousands, as in `1,000` and `2.500`.
bool may_be_thousands(std::string_view text);

/// The path in `Class'/Game/A.B'`, or the text itself if it is bare. Nothing if its quotes do not pair up.
std::optional<std::string_view> object_path(std::string_view asset);

/// Whether a spreadsheet would run the text as a formula, ignoring leading apostrophes. Such a name is written with an
/// extra apostrophe, which reading removes.
bool may_be_formula(std::string_view text);

/// Whether this is what a spreadsheet or script leaves where it has no value, such as `#REF!` or `null`.
bool is_placeholder(std::string_view text);

}  // namespace tidepool::detail
