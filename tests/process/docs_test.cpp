#include <gmock/gmock.h>

#include "tests/support/child.hpp"

namespace tidepool::testing {
namespace {

using ::testing::HasSubstr;

struct Block {
  std::string name;  ///< Such as `ai-2`.
  std::string text;
};

/// It leaves out the blocks that name a file, which `tests/docs/follow` uses as a reader would.
std::vector<Block> blocks_in(const std::string& language) {
  const std::filesystem::path root = TIDEPOOL_ROOT;
  std::vector<std::filesystem::path> pages{root / "README.md"};
  for (const auto& page : std::filesystem::directory_iterator(root / "docs")) {
    if (page.path().extension() == ".md") pages.push_back(page);
  }
  const std::string fence = "```" + language + "\n";
  std::vector<Block> blocks;
  for (const std::filesystem::path& page : pages) {
    const std::string text = read_file(page);
    int number = 0;
    for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
      at += fence.size();
      blocks.push_back(
          {page.stem().string() + "-" + std::to_string(++number), text.substr(at, text.find("```", at) - at)});
    }
  }
  return blocks;
}

std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> texts;
  for (const auto& file : std::filesystem::directory_iterator(TIDEPOOL_ROOT "/" + folder)) {
    if (file.is_regular_file()) texts.push_back(read_file(file.path()));
  }
  return texts;
}

TEST(Docs, TheTutorialPrintsEachFileOfItsGame) {
  const std::string page = read_file(TIDEPOOL_ROOT "/docs/tutorial.md");
  for (const std::string& file : files_in("examples/roundup")) EXPECT_THAT(page, HasSubstr("\n" + file + "```"));
}

TEST(Docs, EachBlockOfCppIsCompiled) {
  const std::vector<std::string> files = files_in("tests/docs");
  const std::string frames = read_file(TIDEPOOL_ROOT "/tests/docs/frames.cpp");
  for (const auto& [name, text] : blocks_in("cpp"))
    EXPECT_TRUE(std::ranges::count(files, text) > 0 || frames.find('"' + name + ".inc") != std::string::npos) << name;
}

TEST(Docs, EachBlockOfTomlIsAGame) {
  const Folder folder;
  folder.write("effects.csv", "Name,NiagaraSystem,PoolSize,EffectLifespan\nHitSpark,/Game/Spark,4,1\n");
  folder.write("docks.obj", "v 0 0 0\nv 0 0 20\nv 20 0 0\nf 1 2 3\n");
  folder.write("keep.gltf", read_file(TIDEPOOL_FIXTURES "/keep.gltf"));
  for (const auto& [name, text] : blocks_in("toml")) {
    Child server(TIDEPOOL_SERVER, {"--check", folder.write("game.toml", text)});
    EXPECT_EQ(server.wait(), 0) << name << ": " << server.errors();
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
