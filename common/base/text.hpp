// Makes users' text safe and readable in messages and logs.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

namespace tidepool::detail {

/// How many leading bytes are whole, valid UTF-8.
std::size_t valid_utf8_prefix(std::string_view text);
inline bool is_utf8(std::string_view text) { return valid_utf8_prefix(text) == text.size(); }

/// One printable line: control characters and bytes that are not UTF-8 become `\xNN`.
std::string printable(std::string_view text);
/// `printable`, in double quotes, and cut short after 200 bytes.
std::string quote(std::string_view text);
/// The shortest digits that say the number, with no exponent for whole numbers.
std::string number(double value);

/// The name of an enumerator, given all their names in order.
template <class Enum>
std::string_view name_of(Enum value, std::initializer_list<std::string_view> names) {
  const auto index = static_cast<std::size_t>(value);
  return index < names.size() ? names.begin()[index] : "unknown";
}

}  // namespace tidepool::detail
