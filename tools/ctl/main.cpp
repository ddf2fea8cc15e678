// tidepool-ctl: finds the command that was asked for, and runs it.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "common/platform/system.hpp"
#include "tidepool/version.hpp"
#include "tools/ctl/command.hpp"
#include "tools/ctl/output.hpp"

namespace tidepool::ctl {
namespace {

void declare(CLI::App& app, const Command& command) {
  CLI::App* own = app.add_subcommand(command.name, command.help);
  for (const Parameter& parameter : command.parameters) {
    CLI::Option* option = parameter.placeholder.empty()
                              ? own->add_flag(parameter.name)->disable_flag_override()
                              : own->add_option(parameter.name)->type_name(parameter.placeholder);
    option->description(parameter.help)->required(parameter.required)->envname(parameter.variable);
  }
}

Values values_of(const CLI::App& own, const Command& command) {
  Values values;
  for (const Parameter& parameter : command.parameters) {
    const CLI::Option* option = own.get_option(parameter.name);
    if (option->count() > 0) values[parameter.name] = option->results().front();
  }
  return values;
}

Result<void> dispatch(int argc, const char* const* argv) {
  std::vector commands = admin_commands();
  commands.insert(commands.begin(),
                  {keygen_command(), token_command(), public_key_command(), admin_token_command(), generate_command()});
  CLI::App app("Makes keys, tokens and typed client code for Tidepool servers, and calls their admin interface.",
               "tidepool-ctl");
  app.set_version_flag("--version", "tidepool-ctl " + std::string(version()));
  app.footer("Exit codes: 0 fine, 1 failed, 2 bad usage or a bad file.");
  app.require_subcommand(0, 1);
  for (const Command& command : commands) declare(app, command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion&) {
    return print(app.version() + "\n");
  } catch (const CLI::Success&) {
    return print(app.help());
  } catch (const CLI::ParseError& error) {
    return Error{ErrorCode::invalid_argument, std::string(error.what()) + " (see --help)"};
  }
  std::string names;
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return command.run(values_of(*app.get_subcommand(command.name), command));
    names += (names.empty() ? "" : ", ") + command.name;
  }
  return Error{ErrorCode::invalid_argument, "expected a command: " + names + " (see --help)"};
}

}  // namespace
}  // namespace tidepool::ctl

int main(int argc, char** argv) {
  tidepool::detail::prepare_process();
  const auto outcome = tidepool::ctl::dispatch(argc, argv);
  if (outcome) return 0;
  const auto& [code, message] = outcome.error();
  tidepool::ctl::say(message);
  return code == tidepool::ErrorCode::invalid_argument || code == tidepool::ErrorCode::bad_file ? 2 : 1;
}
