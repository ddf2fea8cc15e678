#include <gmock/gmock.h>

#include "tests/support/child.hpp"

namespace tidepool::testing {
namespace {

using ::testing::HasSubstr;

TEST(Docs, PrintTheirProgramsAsTheyAre) {
  const std::filesystem::path root = TIDEPOOL_ROOT;
  std::string pages;
  for (const auto& page : std::filesystem::directory_iterator(root / "docs")) {
    if (page.path().extension() == ".md") pages += read_file(page.path());
  }
  for (const char* name : {"game.hpp", "server.cpp", "client.cpp", "lists.cpp", "outfit.cpp", "dash.cpp", "soak.cpp"}) {
    EXPECT_THAT(pages, HasSubstr("```cpp\n" + read_file(root / "tests/docs" / name) + "```")) << name;
  }
  for (const auto& file : std::filesystem::directory_iterator(root / "examples/roundup")) {
    if (file.is_regular_file()) {
      EXPECT_THAT(pages, HasSubstr("\n" + read_file(file.path()) + "```")) << file.path();
    }
  }
}

TEST(Docs, TheirClientPlaysOnTheirServer) {
  const Child server = start_server({}, TIDEPOOL_DOCS_SERVER);
  Child client(TIDEPOOL_DOCS_CLIENT, {server.address()});
  EXPECT_EQ(client.wait(), 0) << client.errors();
  EXPECT_THAT(client.output(), ::testing::AllOf(HasSubstr("show /Game/Pawn"), HasSubstr(" fired\n"),
                                                ::testing::ContainsRegex("bullet expired at x = (120|119.99)")));
}

}  // namespace
}  // namespace tidepool::testing
