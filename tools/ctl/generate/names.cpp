#include "tools/ctl/generate/names.hpp"

#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

namespace tidepool::ctl {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// In lower case. `AIPool_2` has the words `ai`, `pool` and `2`.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    if (const auto byte = static_cast<unsigned char>(c); byte >= 0x80) {
      words.back().append({"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]});
      continue;
    }
    const bool kept = is_upper(c) || is_lower(c) || is_digit(c);
    const bool hump =
        is_upper(c) && i > 0 && (!is_upper(name[i - 1]) || (i + 1 < name.size() && is_lower(name[i + 1])));
    if (!kept || hump) words.emplace_back();
    if (kept) words.back() += is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  }
  std::erase(words, "");
  if (words.empty() || is_digit(words[0][0])) words.insert(words.begin(), "n");
  return words;
}

}  // namespace

std::string pascal_case(std::string_view name) {
  std::string out;
  for (std::string word : words_of(name)) {
    if (is_lower(word[0])) word[0] = static_cast<char>(word[0] - 'a' + 'A');
    out += word;
  }
  return out;
}

std::string snake_case(std::string_view name) {
  std::string out;
  for (const std::string& word : words_of(name)) out += (out.empty() ? "" : "_") + word;
  return out;
}

std::string string_literal(const std::string& text) {
  std::string literal = nlohmann::json(text).dump();
  // C# takes these two for the end of a line.
  for (const auto& [raw, escape] : {std::pair("\u2028", "\\u2028"), {"\u2029", "\\u2029"}}) {
    for (std::size_t at = 0; (at = literal.find(raw, at)) != std::string::npos;) literal.replace(at, 3, escape);
  }
  return literal;
}

Identifiers::Identifiers(const std::string& reserved) {
  std::istringstream words(reserved);
  taken_.insert(std::istream_iterator<std::string>(words), {});
}

std::string Identifiers::claim(const std::string& wanted) {
  std::string name = wanted;
  for (int number = 2; !taken_.insert(name).second; ++number) name = wanted + std::to_string(number);
  return name;
}

}  // namespace tidepool::ctl
