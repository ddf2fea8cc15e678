#include "tools/soak/report/formatting.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace tidepool::testing {

std::string digits(double value) {
  std::array<char, 64> text{};
  const bool modest = value == 0 || (std::abs(value) > 1e-6 && std::abs(value) < 1e15);
  const auto format = modest ? std::chars_format::fixed : std::chars_format::general;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format).ptr};
}

std::string plain(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string line;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= ' ' && byte <= '~') {
      line += letter;
    } else {
      line += {'\\', 'x', kHex[byte / 16U], kHex[byte % 16U]};
    }
  }
  return line;
}

std::string shell_word(std::string_view text) {
  const auto harmless = [](char letter) {
    return (letter >= '-' && letter <= '9') || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           letter == '_';
  };
  if (!text.empty() && std::ranges::all_of(text, harmless)) return std::string(text);
  // In this form of quotes, a shell reads what `plain` writes.
  std::string escaped;
  for (const char letter : text) {
    if (letter == '\'' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return "$'" + plain(escaped) + "'";
}

}  // namespace tidepool::testing
