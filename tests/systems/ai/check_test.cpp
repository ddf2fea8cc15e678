// What `--check` says of trees and spawners, in a program with a leaf of its own.
#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "tidepool/launcher.hpp"

namespace tidepool::testing {
namespace {

using ::testing::HasSubstr;

struct HowlingRules : Rules {
  [[nodiscard]] Leaves leaves() override {
    return Leaves().add("howl", [](Agent& /*agent*/) { return Status::success; });
  }
};

class AiCheck : public ::testing::Test {
 protected:
  ~AiCheck() override { std::filesystem::remove(path); }

  /// The exit code. `report` is left without its white space and quotes.
  int check(const std::string& text) {
    std::ofstream(path) << text << "\n[pools.Bot]\nkind = 'ai'\nsize = 1\ntree = 'T'";
    const std::array arguments{"wolves", "--check", path.c_str()};
    ::testing::internal::CaptureStdout();
    ::testing::internal::CaptureStderr();
    const int code = run_server<HowlingRules>(arguments.size(), arguments.data());
    report = ::testing::internal::GetCapturedStdout();
    errors = ::testing::internal::GetCapturedStderr();
    std::erase_if(report, [](char letter) { return letter == ' ' || letter == '\n' || letter == '"'; });
    return code;
  }

  std::string path = ::testing::TempDir() + "ai-check-" + std::to_string(getpid()) + ".toml";
  std::string report, errors;
};

TEST_F(AiCheck, KnowsTheProgramsLeavesAndRefusesOthers) {
  EXPECT_EQ(check("[trees.T]\nsequence = ['howl']"), 0);
  EXPECT_EQ(check("[trees.T]\nsequence = ['howll']"), 2);
  EXPECT_THAT(errors, ::testing::StartsWith("wolves: " + path +
                                            R"(:2:13: tree "T": unknown leaf "howll" (did you mean "howl"?))"));
  EXPECT_EQ(report, "");
}

TEST_F(AiCheck, RefusesASpawnerThatNamesNoPool) {
  EXPECT_EQ(check("trees.T.wait = 1\n[spawners.Bots]"), 2);
  EXPECT_THAT(errors, HasSubstr(R"(it names no pool (did you mean "Bot"?))"));
}

TEST_F(AiCheck, PrintsEachTreeAndEachWaveAsResolved) {
  ASSERT_EQ(check("[trees.T]\ncooldown = { patrol = { points = [[1, 2, 0.5]] } }\nseconds = 3\n"
                  "[spawners.S]\npool = 'Bot'\nradius = 20\ntotal = 4\nwaves = [{}, { batch = 2 }]"),
            0);
  EXPECT_THAT(report, HasSubstr("tree:T"));
  EXPECT_THAT(report, HasSubstr("trees:[{name:T,root:{node:cooldown,parameters:{seconds:3},"
                                "children:[{node:patrol,parameters:{points:[[1,2,0.5]]}}]}}]"));
  EXPECT_THAT(report, HasSubstr("spawners:[{name:S,pool:Bot,at:[],area:null,radius:20,"));
  EXPECT_THAT(report, HasSubstr("waves:[{pool:Bot,interval:1,batch:1,max_alive:null,total:4},"
                                "{pool:Bot,interval:1,batch:2,max_alive:null,total:4}]"));
}

}  // namespace
}  // namespace tidepool::testing
