// Turns a game's names, which may be any text, into identifiers and literals of generated code.
#pragma once

#include <set>
#include <string>

namespace tidepool::ctl {

/// Each keeps ASCII letters and digits, writes the bytes of other scripts in hex, and starts with a letter: `time_left`
/// gives `TimeLeft`, and back.
std::string pascal_case(std::string_view name);
std::string snake_case(std::string_view name);

/// In double quotes, with escapes that C++, C# and TypeScript all read alike.
std::string string_literal(const std::string& text);

/// The identifiers of one scope.
class Identifiers {
 public:
  /// `reserved` has words that are not to be given out, with spaces between.
  explicit Identifiers(const std::string& reserved = {});
  /// Returns `wanted`, with a number after it if that is taken.
  std::string claim(const std::string& wanted);

 private:
  std::set<std::string> taken_;
};

}  // namespace tidepool::ctl
