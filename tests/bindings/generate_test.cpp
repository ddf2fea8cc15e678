// tidepool-ctl generate. csharp/check compiles its C#, and the browser client's tests its TypeScript.
#include <gmock/gmock.h>

#include "tests/bindings/kit.g.inc"
#include "tests/support/child.hpp"
#include "tidepool/client.hpp"

namespace tidepool::testing {
namespace {

using ::testing::HasSubstr;

constexpr const char* kKitFile = TIDEPOOL_BINDINGS "/kit.toml";

std::string generated(const Words& arguments, int exit_code = 0) {
  Words all{"generate"};
  all.insert(all.end(), arguments.begin(), arguments.end());
  Child ctl(TIDEPOOL_GENERATOR, all);
  EXPECT_EQ(ctl.wait(), exit_code) << ctl.errors();
  return exit_code == 0 ? ctl.output() : ctl.errors();
}

TEST(Generate, TheCppOfARunningServerJoinsItAndHasItsRequests) {
  const Folder folder;
  const std::string token = folder.write("token", std::string(40, 'k'));
  const Child server(TIDEPOOL_BINDINGS_SERVER, {kKitFile, "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0",
                                                "--admin-token-file", token, "--duration", "60"});
  const std::string address = server.address(), log = server.errors();
  const std::size_t admin = log.find("127.0.0.1:");
  EXPECT_EQ(generated({"cpp", "--admin", log.substr(admin, log.find_first_not_of("0123456789.:", admin) - admin),
                       "--admin-token-file", token}),
            read_file(TIDEPOOL_BINDINGS "/kit.g.inc"));

  const kit_schema::Game game;
  Client client = *Client::connect(game.schema, {.address = address});
  std::optional<Result<kit_schema::EchoReply>> reply;
  client.request(game.echo, {.big = 8'000'000'000, .mood = kit_schema::EchoRequestMood::angry, .text = "hello"},
                 [&](const Result<kit_schema::EchoReply>& given) { reply = given; });
  ASSERT_TRUE(eventually([&] {
    client.poll(steady_now());
    return reply && (!*reply || !client.items(game.world_notes).empty());
  }));
  ASSERT_TRUE(*reply) << reply->error().message;
  EXPECT_EQ((*reply)->mood, kit_schema::EchoReplyMood::angry);
  EXPECT_EQ(client.items(game.world_notes)[0].get(game.world_notes).big, 8'000'000'000);
  EXPECT_EQ(client.get(game.world_weather), kit_schema::WorldWeather::clear);
}

TEST(Generate, TheExamplesCodeIsThatOfTheArena) {
  EXPECT_EQ(generated({"csharp", TIDEPOOL_BINDINGS "/../../examples/arena/game/game.toml"}),
            read_file(TIDEPOOL_BINDINGS "/../../examples/csharp/Arena.g.cs"));
}

TEST(Generate, LeavesOutWhatOnlyTheServerHas) {
  for (const char* language : {"cpp", "csharp", "typescript"}) {
    const std::string code = generated({language, kKitFile});
    EXPECT_THAT(code, HasSubstr("\"weather\""));
    EXPECT_THAT(code, ::testing::Not(HasSubstr("secret")));
  }
}

TEST(Generate, ReplacesOnlyAFileThatItWrote) {
  const Folder folder;
  const std::string own = folder.write("Game.cs", "class Mine {}\n"), made = folder.path() / "Kit.cs";
  EXPECT_THAT(generated({"csharp", kKitFile, "--out", own}, 2), HasSubstr("is not a generated file"));
  EXPECT_EQ(read_file(own), "class Mine {}\n");
  generated({"csharp", kKitFile, "--out", made});
  generated({"csharp", kKitFile, "--out", made, "--name", "my kit"});
  EXPECT_THAT(read_file(made), HasSubstr("namespace MyKit\n"));
  EXPECT_THAT(generated({"csharp", "missing.toml", "--out", made}, 2), HasSubstr("missing.toml"));
  EXPECT_THAT(generated({"rust", kKitFile, "--out", made}, 2), HasSubstr("expected csharp, typescript or cpp"));
  EXPECT_THAT(read_file(made), HasSubstr("namespace MyKit\n"));
}

}  // namespace
}  // namespace tidepool::testing
