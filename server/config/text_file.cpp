#include "server/config/text_file.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <system_error>

#include "common/base/text.hpp"
#include "common/base/wording.hpp"
#include "server/config/file_limits.hpp"

namespace tidepool::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kUtf8Mark = "\ufeff";

/// What a file that starts with these bytes is.
struct Signature {
  std::string_view start;
  const char* meaning;
};

constexpr std::array<Signature, 3> kBinaryFormats = {{
    {"PK\x03\x04", "a workbook (.xlsx, .ods) or a zip archive, expected text: save the sheet as CSV"},
    {"\xd0\xcf\x11\xe0", "an Excel workbook, expected text: save the sheet as CSV"},
    {"\xc1\x83\x2a\x9e", "an Unreal asset, expected text: export the DataTable as CSV or JSON"},
}};

// The first mark starts with the third, so it has to be tried before it.
constexpr std::array<Signature, 4> kWideEncodings = {{
    {"\xff\xfe\0\0"sv, "UTF-32LE"},
    {"\0\0\xfe\xff"sv, "UTF-32BE"},
    {"\xff\xfe", "UTF-16LE"},
    {"\xfe\xff", "UTF-16BE"},
}};

/// The name for iconv, or null for a file of single bytes.
const char* wide_encoding(std::string_view bytes) {
  for (const auto& [start, encoding] : kWideEncodings) {
    if (bytes.starts_with(start)) return encoding;
  }
  // With no mark, UTF-16 shows in the zero half of each ASCII character, and those are most of any table.
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < bytes.size(); ++i) zeros[i % 2] += bytes[i] == '\0' ? 1U : 0U;
  if (std::max(zeros[0], zeros[1]) <= bytes.size() / 8 + 4 * std::min(zeros[0], zeros[1])) return nullptr;
  return zeros[0] < zeros[1] ? "UTF-16LE" : "UTF-16BE";
}

std::string to_utf8(std::string_view file, std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    refuse({file}, "this system cannot convert " + std::string(encoding) + ": save the file as UTF-8");
  }
  const std::unique_ptr<void, int (*)(iconv_t)> closer(converter, iconv_close);
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size(), room = text.size();
  iconv(converter, &in, &unread, &out, &room);
  text.resize(text.size() - room);
  if (unread > 0) {
    refuse({file, FilePlace::of(file, text, text.size()).line},
           "the text is damaged or cut short here, expected " + std::string(encoding) + " throughout");
  }
  return text;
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
  if (const char* encoding = wide_encoding(bytes)) bytes = to_utf8(file, std::move(bytes), encoding);
  std::string_view text = bytes;
  while (text.starts_with(kUtf8Mark)) text.remove_prefix(kUtf8Mark.size());
  // Windows' `copy` still ends the files that it joins with Ctrl-Z.
  if (text.ends_with('\x1a')) text.remove_suffix(1);
  std::string plain = with_plain_line_ends(text);
  if (const std::size_t zero = plain.find('\0'); zero != std::string::npos) {
    refuse(FilePlace::of(file, plain, zero), "a zero byte makes this a binary file, expected text in UTF-8 or UTF-16");
  }
  return plain;
}

Error system_failure() { return {ErrorCode::bad_file, std::generic_category().message(errno)}; }

}  // namespace

Result<std::string> read_from_disk(const std::string& path) {
  if (path.find('\0') != std::string::npos) return Error{ErrorCode::bad_file, "No file can have that name"};
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) return system_failure();
  std::string bytes;
  std::array<char, 16384> chunk{};
  while (bytes.size() <= std::max({kMaxObjBytes, kMaxTableBytes, kMaxGameFileBytes}) && std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    if (std::ferror(file.get()) != 0) return system_failure();
    bytes.append(chunk.data(), count);
  }
  return bytes;
}

std::string read_text(const std::string& path, const FileReader& read, std::size_t max_bytes,
                      const FilePlace& named_at) {
  Result<std::string> bytes = read(path);
  if (!bytes) {
    const std::string why = printable(bytes.error().message);
    if (named_at.file.empty()) refuse({path}, "cannot read the file: " + why);
    refuse(named_at, "cannot read " + quote(path) + ": " + why);
  }
  if (bytes->size() > max_bytes) {
    refuse({path}, "the file is too large, expected at most " + std::to_string(max_bytes / kMebibyte) + " MiB");
  }
  std::string text = decode(path, std::move(*bytes));
  if (trimmed(text).empty()) refuse({path}, "the file is empty");
  if (text.starts_with("```")) refuse({path, 1, 1}, "the text is inside a Markdown code fence: remove the ``` lines");
  return text;
}

void require_utf8(std::string_view file, std::string_view text) {
  const std::size_t valid = valid_utf8_prefix(text);
  if (valid == text.size()) return;
  refuse(FilePlace::of(file, text, valid),
         "byte " + printable(text.substr(valid, 1)) + " is not UTF-8: save the file as UTF-8 or UTF-16");
}

}  // namespace tidepool::detail
