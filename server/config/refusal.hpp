// How the loader gives up on a file.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tidepool::detail {

/// Somewhere in a file. Lines and columns count from one, and zero leaves them out.
struct FilePlace {
  std::string_view file{};  ///< Borrowed from whoever reads the file.
  std::size_t line = 0;
  std::size_t column = 0;

  /// Where a byte of UTF-8 `text` is. This reads the text from its start.
  static FilePlace of(std::string_view file, std::string_view text, std::size_t offset);
  /// `file:line:column`.
  [[nodiscard]] std::string text() const;
};

/// Loading stops at the first fault, however deep in a file, so a fault unwinds to `load_game`. It goes no further.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws a `Refusal` that reads `file:line:column: message`.
[[noreturn]] void refuse(const FilePlace& place, const std::string& message);

/// `subject is given, expected right`.
std::string complaint(std::string_view subject, std::string_view given, std::string_view right);

}  // namespace tidepool::detail
