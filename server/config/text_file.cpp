#include "server/config/text_file.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "common/base/text.hpp"
#include "common/base/wording.hpp"
#include "common/platform/system.hpp"
#include "server/config/file_limits.hpp"

namespace tidepool::detail {
namespace {

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf", kLittleEndianMark = "\xff\xfe", kBigEndianMark = "\xfe\xff";
/// A longer run of zeros at the end is a file whose last blocks were never written.
constexpr std::size_t kMostEndMarkers = 8;

/// The first bytes of a binary format, by which an error can name it.
struct Signature {
  std::string_view start;
  const char* meaning;
};

constexpr std::array<Signature, 3> kBinaryFormats = {{
    {"PK\x03\x04", "a workbook (.xlsx, .ods) or a zip archive, expected text: save the sheet as CSV"},
    {"\xd0\xcf\x11\xe0", "an Excel workbook, expected text: save the sheet as CSV"},
    {"\xc1\x83\x2a\x9e", "an Unreal asset, expected text: export the DataTable as CSV or JSON"},
}};

/// `bytes` starts with a byte order mark.
std::string from_utf16(std::string_view file, std::string_view bytes) {
  const std::size_t high = bytes.starts_with(kBigEndianMark) ? 0 : 1;
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t i = 0; i < units.size(); ++i) {
    const auto byte = [&](std::size_t which) { return static_cast<unsigned char>(bytes[2 * i + which]); };
    units[i] = static_cast<char16_t>(byte(high) << 8U | byte(1 - high));
  }
  const std::string corrupt = "the UTF-16 text is corrupt or cut short: save the file again, as UTF-8";
  if (bytes.size() % 2 != 0) refuse({file}, corrupt);
  try {
    return boost::locale::conv::utf_to_utf<char>(units, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    refuse({file}, corrupt);
  }
}

/// An exporter may write its string's final zero byte, and Windows' `copy` ends the files that it joins with Ctrl-Z.
void drop_end_markers(std::string& text) {
  using namespace std::string_view_literals;
  const std::size_t last = text.find_last_not_of("\0\x1a\n"sv);
  const std::size_t first = text.find_first_of("\0\x1a"sv, last + 1);
  if (first != std::string::npos && text.size() - first <= kMostEndMarkers) text.resize(first);
}

std::string with_plain_line_ends(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  char previous = 0;
  for (const char letter : text) {
    if (letter != '\n' || previous != '\r') out += letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  return out;
}

std::string decode(std::string_view file, std::string bytes) {
  for (const auto& [start, meaning] : kBinaryFormats) {
    if (bytes.starts_with(start)) refuse({file}, "the file is " + std::string(meaning));
  }
  if (bytes.starts_with(kLittleEndianMark) || bytes.starts_with(kBigEndianMark)) bytes = from_utf16(file, bytes);
  std::string_view text = bytes;
  while (text.starts_with(kUtf8Mark)) text.remove_prefix(kUtf8Mark.size());
  std::string plain = with_plain_line_ends(text);
  drop_end_markers(plain);
  if (const std::size_t zero = plain.find('\0'); zero != std::string::npos)
    refuse(FileLocation::of(file, plain, zero), "a zero byte is not text: save the file as UTF-8");
  return plain;
}

Error system_failure() { return {ErrorCode::bad_file, std::generic_category().message(errno)}; }

}  // namespace

Result<std::string> read_from_disk(const std::string& path) {
  if (path.find('\0') != std::string::npos) return Error{ErrorCode::bad_file, "No file can have that name"};
  const OpenFile file = open_file(path);
  if (!file) return system_failure();
  std::string bytes;
  std::array<char, 16384> chunk{};
  while (bytes.size() <= std::max({kMaxGltfBytes, kMaxObjBytes, kMaxTableBytes, kMaxGameFileBytes}) &&
         std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    if (std::ferror(file.get()) != 0) return system_failure();
    bytes.append(chunk.data(), count);
  }
  return bytes;
}

std::string path_beside(std::string_view file, std::string name) {
  std::ranges::replace(name, '\\', '/');
  if (path_of(name).has_root_path()) return name;
  // On Windows a backslash ends a folder's name too.
  const std::size_t slash = file.find_last_of(std::string{'/', std::filesystem::path::preferred_separator});
  return slash == std::string_view::npos ? name : std::string(file.substr(0, slash + 1)) + name;
}

std::string read_bytes(const std::string& path, const FileReader& read, std::size_t max_bytes,
                       const FileLocation& named_at) {
  Result<std::string> bytes = read(path);
  if (!bytes) {
    const std::string why = printable(bytes.error().message);
    if (named_at.file.empty()) refuse({path}, "cannot read the file: " + why);
    refuse(named_at, "cannot read " + quote(path) + ": " + why);
  }
  if (bytes->size() > max_bytes) {
    refuse({path}, "the file is too large, expected at most " + std::to_string(max_bytes / kMebibyte) + " MiB");
  }
  return std::move(*bytes);
}

std::string as_ascii(const std::string& path, std::string bytes) {
  std::string text = decode(path, std::move(bytes));
  if (trimmed(text).empty()) refuse({path}, "the file is empty");
  if (text.starts_with("```")) refuse({path, 1, 1}, "the text is inside a Markdown code fence: remove the ``` lines");
  return text;
}

std::string read_ascii(const std::string& path, const FileReader& read, std::size_t max_bytes,
                       const FileLocation& named_at) {
  return as_ascii(path, read_bytes(path, read, max_bytes, named_at));
}

std::string read_text(const std::string& path, const FileReader& read, std::size_t max_bytes,
                      const FileLocation& named_at) {
  std::string text = read_ascii(path, read, max_bytes, named_at);
  if (const std::size_t valid = valid_utf8_prefix(text); valid < text.size()) {
    refuse(FileLocation::of(path, text, valid),
           "byte " + printable(text.substr(valid, 1)) + " is not UTF-8: save the file as UTF-8");
  }
  return text;
}

}  // namespace tidepool::detail
