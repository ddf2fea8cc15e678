// The flags, output and exit codes of a soak program.
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "tidepool/soak.hpp"

namespace tidepool::testing {
namespace {

using ::testing::HasSubstr;

struct Ran {
  int code;
  std::string output, errors;
};

Ran run_program(std::vector<const char*> words, const SoakOptions& options = {}) {
  words.insert(words.begin(), "bin/my-soak");
  ::testing::internal::CaptureStdout();
  ::testing::internal::CaptureStderr();
  const int code = run_soak<Rules>(static_cast<int>(words.size()), words.data(), options);
  return {code, ::testing::internal::GetCapturedStdout(), ::testing::internal::GetCapturedStderr()};
}

std::string take_file(const std::string& path) {
  std::string text;
  std::getline(std::ifstream(path), text, '\0');
  std::filesystem::remove(path);
  return text;
}

TEST(SoakProgram, EndsWithALineOfJsonAndWritesBothReports) {
  const std::string stem = ::testing::TempDir() + "soak-" + std::to_string(getpid());
  const std::string json = stem + ".json", junit = stem + ".xml";
  const Ran ran = run_program(
      {"--sim", "--seed", "8", "--seeds", "2", "--duration", "1", "--json", json.c_str(), "--junit", junit.c_str()});
  EXPECT_EQ(ran.code, 0) << ran.errors;
  EXPECT_THAT(ran.output, ::testing::MatchesRegex("\\{\"ok\":true,[^\n]*\"seeds\":2,[^\n]*\\}\n"));
  EXPECT_THAT(take_file(json), HasSubstr("\"seed\": 9"));
  EXPECT_THAT(take_file(junit), HasSubstr("name=\"seed 9\""));
}

TEST(SoakProgram, AViolationExitsWithOneAndPrintsTheCommand) {
  const auto deafen = [](Client& client, Random& /*random*/) { client.simulate({.loss = 1}); };
  const Ran ran =
      run_program({"--sim", "--seed", "2", "--duration", "2", "--no-workload", "--quiet"}, {.script = deafen});
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.output, HasSubstr("\"ok\":false"));
  EXPECT_THAT(ran.errors, HasSubstr("repeat: bin/my-soak --sim --seed 2 --clients 4 --duration 2 --no-workload\n"));
}

TEST(SoakProgram, BadUsageExitsWithTwoAndNamesTheCause) {
  for (const auto& [words, cause] : std::vector<std::pair<std::vector<const char*>, std::string>>{
           {{"--sim", "--clients", "-1"}, "--clients is \"-1\""},
           {{"--sim", "--duration", "0"}, "duration is 0"},
           {{"--sim", "--fast"}, "--fast"},
           {{"--sim", "missing.toml"}, "missing.toml"},
           {{"--sim", "--json", "no/such/folder.json"}, "cannot write the report no/such/folder.json"}}) {
    const Ran ran = run_program(words);
    EXPECT_EQ(std::tuple(ran.code, ran.output), std::tuple(2, "")) << cause;
    EXPECT_THAT(ran.errors, HasSubstr(cause));
  }
}

TEST(SoakProgram, AnswersHelpAndVersion) {
  EXPECT_THAT(run_program({"--help"}).output, HasSubstr("--junit"));
  EXPECT_THAT(run_program({"--version"}).output, ::testing::StartsWith("my-soak "));
}

}  // namespace
}  // namespace tidepool::testing
