#include <fstream>
#include <iostream>

#include "tools/soak/program/flags.hpp"
#include "tools/soak/report/formatting.hpp"

namespace tidepool {
namespace testing {
namespace {

Result<void> write_report(const std::optional<std::string>& path, const std::string& text) {
  if (!path || (std::ofstream(*path, std::ios::binary) << text << std::flush)) return {};
  return Error{ErrorCode::bad_file, "cannot write the report " + *path};
}

Result<SoakReport> soak_by_flags(SoakFlags flags, const LauncherOptions& launcher) {
  const auto game = launcher.load(flags.game);
  if (!game) return game.error();
  // Fail before a long run rather than after it. This also clears any report that an earlier run left.
  for (const auto& path : {flags.json, flags.junit}) {
    if (auto emptied = write_report(path, ""); !emptied) return emptied.error();
  }
  if (flags.game) flags.options.command += " " + shell_word(*flags.game);
  if (!flags.options.progress) {
    flags.options.progress = [quiet = flags.quiet](std::string_view text) {
      if (!quiet || text.starts_with("violation") || text.starts_with("warning")) std::cerr << std::string(text) + "\n";
    };
  }
  const auto rules = launcher.rules_for(*game);
  if (!rules) return rules.error();
  return soak(*game, *rules, flags.options);
}

}  // namespace
}  // namespace testing

int run_soak(int argc, const char* const* argv, const SoakOptions& options, const LauncherOptions& launcher) {
  const std::string path = argc > 0 ? argv[0] : options.command;
  const std::string program = launcher.program.empty() ? path.substr(path.rfind('/') + 1) : launcher.program;
  const auto give_up = [&](int code, const Error& error) {
    std::cerr << program + ": " + testing::plain(error.message) + "\n";
    return code;
  };
  auto flags = testing::read_soak_flags(argc, argv, program, options);
  if (!flags) return give_up(2, flags.error());
  if (!flags->answer.empty()) return std::cout << flags->answer << std::flush ? 0 : 1;
  flags->options.command = testing::shell_word(path);

  const auto report = testing::soak_by_flags(*flags, launcher);
  if (!report) return give_up(report.error().code == ErrorCode::network ? 1 : 2, report.error());
  const bool printed = static_cast<bool>(std::cout << report->summary() + "\n" << std::flush);
  for (const auto& written :
       {testing::write_report(flags->json, report->json()), testing::write_report(flags->junit, report->junit())}) {
    if (!written) return give_up(1, written.error());
  }
  return report->ok() && printed ? 0 : 1;
}

}  // namespace tidepool
