// The real server in too small an address space. AddressSanitizer cannot run in one.
#ifndef __SANITIZE_ADDRESS__
#include "server/world/memory.hpp"

#include "tests/playtest/operator.hpp"

namespace tidepool::testing {
namespace {

constexpr const char* kPrlimit = "/usr/bin/prlimit";

class ShortOfMemory : public ::testing::Test {
 protected:
  /// Two pools of that size, with wide rows. Gives the file's path.
  std::string write_game(int size, const std::string& more = "") {
    std::string text = "trees.Idle.wait = { seconds = 100 }\n";
    for (const char* name : {"Crate", "Rock"}) {
      text += "[pools." + std::string(name) + "]\nsize = " + std::to_string(size) + "\nmax = 10000000\n" +
              "fields.note = { type = \"string\", max_length = 255 }\n" +
              "fields.blob = { type = \"bytes\", max_length = 255 }\n" + more;
    }
    return files.write("game.toml", text);
  }
  /// The threads' stacks count too, so their size is fixed.
  Words within(int mebibytes, int size) {
    return {"--as=" + std::to_string(mebibytes << 20), "--stack=4194304", TIDEPOOL_SERVER, write_game(size)};
  }

  Folder files;
};

TEST_F(ShortOfMemory, AReloadIsRefusedAndTheMatchGoesOn) {
  const Operator op(within(1536, 2), kPrlimit);
  const Child player = start_client(op.server, {"--duration", "60"});
  ASSERT_TRUE(op.has_clients(1));
  ASSERT_EQ(op.post("spawn", R"({"pool": "Crate"})").status, 200);
  const nlohmann::json before = op.api("pools");
  // The second would fit but for what the AI keeps for each slot.
  for (const auto& [size, more] :
       {std::pair{1'000'000, "asset = \"/New\"\n"}, {500'000, "kind = \"ai\"\ntree = \"Idle\"\n"}}) {
    write_game(size, more);
    const Answer answer = op.post("reload");
    ASSERT_EQ(answer.status, 422) << op.server.errors();
    EXPECT_THAT(answer.body, ::testing::ContainsRegex("not enough memory: .* [0-9]+ MiB .*Crate"));
    EXPECT_EQ(op.api("pools"), before);
  }
  write_game(1000);
  EXPECT_EQ(op.post("reload").json()["resized_pools"].size(), 2U);
  EXPECT_TRUE(op.has_clients(1));
}

TEST_F(ShortOfMemory, AContainersLimitCountsButNotItsCachedFiles) {
  constexpr std::size_t kMebibyte = 1 << 20;
  const std::string cgroup = files.path();
  EXPECT_TRUE(detail::can_allocate(200 * kMebibyte, cgroup));
  (void)files.write("memory.stat", "file 160000000\nanon 104857600\nanon_thp 0\n");
  (void)files.write("memory.max", "max\n");
  EXPECT_TRUE(detail::can_allocate(200 * kMebibyte, cgroup));
  (void)files.write("memory.max", "268435456\n");
  EXPECT_FALSE(detail::can_allocate(200 * kMebibyte, cgroup));
  EXPECT_TRUE(detail::can_allocate(100 * kMebibyte, cgroup));
}

TEST_F(ShortOfMemory, TheLargestReloadThatIsTakenFits) {
  for (const std::string more : {"", "shape.radius = 0.5\n", "shape.radius = 0.5\nkind = \"ai\"\ntree = \"Idle\"\n"}) {
    const Operator op(within(300, 2), kPrlimit);
    int status = 422, size = 300'000;
    for (; status == 422 && size > 10'000; size -= size / 12) {
      write_game(size, more);
      status = op.post("reload").status;
    }
    EXPECT_EQ(status, 200) << more << size << op.server.errors();
    EXPECT_EQ(op.post("spawn", R"({"pool": "Crate", "count": 1000})").status, 200) << more;
  }
}

TEST_F(ShortOfMemory, AServerThatCannotStartSaysWhy) {
  Child server = start_server(within(512, 1'000'000), kPrlimit);
  EXPECT_EQ(server.wait(), 1);
  EXPECT_THAT(server.errors(), HasSubstr("not enough memory"));
}

TEST_F(ShortOfMemory, ASpawnIsRefusedAndTheMatchGoesOn) {
  const Operator op(within(300, 2), kPrlimit);
  write_game(2, "shape.radius = 0.5\n");
  ASSERT_EQ(op.post("reload").status, 200);
  Answer answer{200};
  for (int calls = 0; calls < 1000 && answer.status == 200; ++calls)
    answer = op.post("spawn", R"({"pool": "Crate", "count": 1000})");
  ASSERT_EQ(answer.status, 409) << op.server.errors();
  EXPECT_THAT(answer.body, HasSubstr("not enough memory"));
  EXPECT_EQ(op.api("pools")["pools"][0]["refusals"], 1);
}

}  // namespace
}  // namespace tidepool::testing
#endif
