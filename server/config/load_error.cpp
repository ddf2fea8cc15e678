#include "server/config/load_error.hpp"

#include "common/base/text.hpp"

namespace tidepool::detail {

FileLocation FileLocation::of(std::string_view file, std::string_view text, std::size_t offset) {
  FileLocation place{file, 1, 1};
  for (const char letter : text.substr(0, offset)) {
    const bool continues_character = (static_cast<unsigned char>(letter) & 0xc0U) == 0x80;
    if (letter == '\n') {
      place = {file, place.line + 1, 1};
    } else if (!continues_character) {
      ++place.column;
    }
  }
  return place;
}

std::string FileLocation::text() const {
  std::string out = printable(file);
  if (line != 0) out += ":" + std::to_string(line);
  if (column != 0) out += ":" + std::to_string(column);
  return out;
}

void refuse(const FileLocation& place, const std::string& message) { throw LoadError(place.text() + ": " + message); }

std::string mismatch_message(std::string_view subject, std::string_view given, std::string_view expected) {
  return printable(subject).append(" is ").append(given).append(", expected ").append(expected);
}

}  // namespace tidepool::detail
