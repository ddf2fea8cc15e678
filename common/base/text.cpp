#include "common/base/text.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdio>

namespace tidepool::detail {
namespace {

/// The length of the UTF-8 character that `text` starts with, or zero if it starts with none.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text.front());
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const std::size_t length = 2 + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
  if (text.size() < length) return 0;
  std::uint32_t code = lead & (0x7fU >> length);
  for (const char next : text.substr(1, length - 1)) {
    const auto byte = static_cast<std::uint8_t>(next);
    if ((byte & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3fU);
  }
  constexpr std::array<std::uint32_t, 5> kSmallest = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < kSmallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

bool is_control(std::string_view character) {
  const auto lead = static_cast<std::uint8_t>(character.front());
  return lead < 0x20 || lead == 0x7f || (lead == 0xc2 && static_cast<std::uint8_t>(character[1]) < 0xa0);
}

}  // namespace

std::size_t valid_utf8_prefix(std::string_view text) {
  std::size_t valid = 0;
  while (valid < text.size()) {
    const std::size_t length = character_length(text.substr(valid));
    if (length == 0) break;
    valid += length;
  }
  return valid;
}

std::string printable(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string out;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    if (length == 0 || is_control(text)) {
      const auto byte = static_cast<std::uint8_t>(text.front());
      out += {'\\', 'x', kDigits[byte >> 4U], kDigits[byte & 15U]};
      text.remove_prefix(1);
    } else {
      out += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return out;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kMostBytes = 200;
  std::string out = "\"";
  for (const char letter : printable(text.substr(0, kMostBytes))) {
    if (letter == '"') out += '\\';
    out += letter;
  }
  return out + (text.size() > kMostBytes ? "...\"" : "\"");
}

std::string number(double value) {
  if (std::abs(value) < 1e18 && value == std::trunc(value)) return std::to_string(static_cast<std::int64_t>(value));
  std::array<char, 32> digits{};
  char* const first = digits.data();
#ifdef __EMSCRIPTEN__
  // The tables of `to_chars` would be a fifth of a browser's download.
  return {first, first + std::snprintf(first, digits.size(), "%.7g", value)};
#else
  char* const last = first + digits.size();
  // Most numbers here were floats, whose shortest form as a double is long.
  const bool was_float = std::abs(value) < 1e38 && static_cast<double>(static_cast<float>(value)) == value;
  return {first,
          (was_float ? std::to_chars(first, last, static_cast<float>(value)) : std::to_chars(first, last, value)).ptr};
#endif
}

}  // namespace tidepool::detail
