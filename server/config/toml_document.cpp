#include "server/config/toml_document.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <utility>

#include "common/base/text.hpp"
#include "server/config/file_limits.hpp"

namespace tidepool::detail {
namespace {

/// The offset of the last byte of the string whose opening quote is at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char mark = text[start];
  const std::string triple(3, mark);
  const bool long_form = text.substr(start).starts_with(triple);
  for (std::size_t at = start + (long_form ? 3 : 1); at < text.size(); ++at) {
    if (mark == '"' && text[at] == '\\') {
      ++at;
    } else if (long_form && text.substr(at).starts_with(triple)) {
      return std::min(text.find_first_not_of(mark, at), text.size()) - 1;
    } else if (!long_form && (text[at] == mark || text[at] == '\n')) {
      return at;
    }
  }
  return text.size();
}

/// Refuses what toml++ 3.3 cannot be trusted with. It recurses once for each part of a dotted key, with no limit, and
/// its tests for white space are undefined for some characters beyond ASCII, which TOML forbids there in any case.
void check_structure(std::string_view file, std::string_view text) {
  std::size_t brackets = 0, parts = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') {
      at = end_of_string(text, at);
    } else if (letter == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (letter == '[' || letter == '{') {
      ++brackets;
    } else if (letter == ']' || letter == '}') {
      brackets -= std::min<std::size_t>(brackets, 1);
    } else if (letter == '.') {
      ++parts;
    } else if (letter == '=' || letter == ',' || letter == '\n') {
      parts = 1;
    } else if (static_cast<unsigned char>(letter) >= 0x80) {
      const std::string_view start = text.substr(at, 4);
      const std::string_view rest = start.substr(1);
      const auto next = std::ranges::find_if(rest, [](char byte) { return (byte & 0xc0) != 0x80; });
      refuse(FileLocation::of(file, text, at),
             quote({start.begin(), next}) + " is outside quotes, expected plain spaces, and straight quotes (\") " +
                 "round text and round names that are not ASCII");
    }
    if (std::max(brackets, parts) > kMaxNesting) {
      refuse(FileLocation::of(file, text, at),
             "this is nested too deeply, expected at most " + std::to_string(kMaxNesting) + " levels");
    }
  }
}

/// The parser says that a section comes twice, but not where it came first.
void check_repeated_sections(std::string_view file, std::string_view text, std::size_t last_line) {
  std::map<std::string_view, std::size_t> lines;
  for (std::size_t line = 1; line <= last_line && !text.empty(); ++line) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    const std::string_view header = trimmed(whole.substr(0, whole.find('#')));
    if (!header.starts_with('[') || header.starts_with("[[") || !header.ends_with(']')) continue;
    // Earlier repeats are valid, such as `[tables.columns]` under each `[[tables]]`. The parser may be a line ahead.
    if (const auto [first, fresh] = lines.emplace(header, line); !fresh && line + 1 >= last_line) {
      refuse({file, line, whole.find('[') + 1},
             printable(header) + " is already declared at " + FileLocation{file, first->second}.text());
    }
  }
}

FileLocation place_of(std::string_view file, const toml::source_region& region) {
  return {file, region.begin.line, region.begin.column};
}

Setting convert(const toml::node& node, std::string key, const FileLocation& key_place) {
  const std::string_view file = key_place.file;
  Setting out{.key = std::move(key), .key_place = key_place, .place = place_of(file, node.source())};
  if (const auto* table = node.as_table()) {
    for (const auto& [name, child] : *table) {
      out.children.push_back(convert(child, std::string(name.str()), place_of(file, name.source())));
    }
    std::ranges::sort(out.children, {},
                      [](const Setting& child) { return std::pair(child.key_place.line, child.key_place.column); });
  } else if (const auto* list = node.as_array()) {
    out.value = Setting::Shape::list;
    const std::string owner = " of " + out.key.substr(0, limits::kMaxNameLength);
    for (const toml::node& item : *list) {
      const std::string name = "item " + std::to_string(out.children.size() + 1) + owner;
      out.children.push_back(convert(item, name, place_of(file, item.source())));
    }
  } else if (const auto* flag = node.as_boolean()) {
    out.value = flag->get();
  } else if (const auto* whole = node.as_integer()) {
    out.value = whole->get();
  } else if (const auto* real = node.as_floating_point()) {
    out.value = real->get();
  } else if (const auto* text = node.as_string()) {
    out.value = text->get();
  } else {
    out.value = Setting::Shape::date;
  }
  return out;
}

}  // namespace

Setting parse_toml(std::string_view file, std::string_view text) {
  check_structure(file, text);
  try {
    return convert(toml::parse(text), "the game file", {file, 1, 1});
  } catch (const toml::parse_error& error) {
    if (error.description().find("redefine existing table") != std::string_view::npos) {
      check_repeated_sections(file, text, error.source().begin.line);
    }
    refuse(place_of(file, error.source()), "this is not valid TOML: " + printable(error.description()));
  }
}

}  // namespace tidepool::detail
