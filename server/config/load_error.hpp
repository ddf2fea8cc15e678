// Errors in a game's files, with the file, line and column at which they were found.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tidepool::detail {

/// A position in a file. Lines and columns count from one, and zero means unknown.
struct FileLocation {
  std::string_view file{};  ///< Borrowed from whoever reads the file.
  std::size_t line = 0;
  std::size_t column = 0;

  /// Returns the position of a byte of UTF-8 `text`. This scans the text from its start.
  static FileLocation of(std::string_view file, std::string_view text, std::size_t offset);
  /// `file:line:column`.
  [[nodiscard]] std::string text() const;
};

/// Thrown at the first mistake in a file. `load_game` catches it and returns it as an `Error`.
class LoadError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws a `LoadError` that reads `file:line:column: message`.
[[noreturn]] void refuse(const FileLocation& place, const std::string& message);

/// Returns the message `<subject> is <given>, expected <expected>`.
std::string mismatch_message(std::string_view subject, std::string_view given, std::string_view expected);

}  // namespace tidepool::detail
