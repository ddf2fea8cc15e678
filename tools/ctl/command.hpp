// One command of tidepool-ctl, as a table. To add one, write a function that gives it and list that in main.cpp.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tidepool/result.hpp"

namespace tidepool::ctl {

struct Parameter {
  std::string name;           ///< `--flag`, or `NAME` for one that is given by its place.
  std::string placeholder{};  ///< Empty for a switch.
  std::string help{};
  bool required = false;
  std::string variable{};  ///< An environment variable that can supply the value, or empty for none.
};

/// The parameters that were given, by name.
using Values = std::map<std::string, std::string>;

struct Command {
  std::string name;
  std::string help;
  std::vector<Parameter> parameters;
  /// An error of `invalid_argument` or `bad_file` ends the program with 2, and any other with 1.
  Result<void> (*run)(const Values& values);
};

inline std::string value_or(const Values& values, const std::string& name, const std::string& otherwise = {}) {
  const auto found = values.find(name);
  return found != values.end() ? found->second : otherwise;
}

Command keygen_command();
Command public_key_command();
Command token_command();
Command admin_token_command();
Command generate_command();
/// Those that call a server.
std::vector<Command> admin_commands();

}  // namespace tidepool::ctl
