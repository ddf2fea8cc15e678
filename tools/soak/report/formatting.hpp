// Formats numbers and escapes users' text for reports.
#pragma once

#include <string>
#include <string_view>

namespace tidepool::testing {

/// The shortest digits that read back as the same number, with no exponent unless it is very large or small.
std::string digits(double value);
/// One line of printable ASCII: every other byte becomes `\xNN`.
std::string plain(std::string_view text);
/// Quotes the text as one word of a shell command.
std::string shell_word(std::string_view text);

}  // namespace tidepool::testing
