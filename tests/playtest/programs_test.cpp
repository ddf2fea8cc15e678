// Recordings and JSON logs, in the real programs.
#include <csignal>
#include <sstream>

#include "tests/playtest/operator.hpp"

namespace tidepool::testing {
namespace {

std::vector<nlohmann::json> json_lines(const std::string& text) {
  std::vector<nlohmann::json> lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(nlohmann::json::parse(line));
  return lines;
}

TEST(RecordingPrograms, AClientsReplayPrintsWhatItPrintedLive) {
  const Folder folder;
  const std::string file = folder.path() / "bot.tprec";
  const Child server = start_server();
  Child live = start_client(server, {"--bots", "1", "--json", "--record", file, "--duration", "60"});
  ASSERT_TRUE(eventually([&] { return live.output().find("\"expired\"") != std::string::npos; }));
  EXPECT_EQ(std::filesystem::status(file).permissions(), std::filesystem::perms(0600));
  live.signal(SIGTERM);
  ASSERT_EQ(live.wait(), 0) << live.errors();

  Child replay(TIDEPOOL_CLIENT, {"--replay", file, "--json"});
  EXPECT_EQ(replay.wait(), 0) << replay.errors();
  EXPECT_EQ(replay.output(), live.output());
  Child end(TIDEPOOL_CLIENT, {"--replay", file, "--json", "--seek", "1000", "--speed", "2"});
  EXPECT_EQ(end.wait(), 0) << end.errors();
  const auto left = std::ranges::count_if(
      json_lines(live.output()), [](const nlohmann::json& line) { return line.value("cause", "") == "disconnected"; });
  EXPECT_EQ(std::ssize(json_lines(end.output())), 2 * left);
}

TEST(RecordingPrograms, AKilledServersRecordingPlays) {
  const Folder folder;
  Operator op({"--record", folder.path()});
  const std::string file = std::filesystem::directory_iterator(folder.path())->path();
  EXPECT_EQ(std::filesystem::status(file).permissions(), std::filesystem::perms(0600));
  ASSERT_EQ(op.post("spawn", R"({"pool": "ShieldAura"})").status, 200);
  const std::int64_t spawned = op.api("status")["tick"];
  ASSERT_TRUE(eventually([&] { return op.api("status")["tick"] > spawned + 30; }));
  op.server.signal(SIGKILL);
  EXPECT_EQ(op.server.wait(), 128 + SIGKILL);

  Child replay(TIDEPOOL_CLIENT, {"--replay", file, "--json"});
  EXPECT_EQ(replay.wait(), 0);
  EXPECT_THAT(replay.errors(), HasSubstr("cut_short"));
  EXPECT_THAT(replay.output(), HasSubstr("\"ShieldAura\""));
}

TEST(RecordingPrograms, AFullDiskStopsTheRecordingAndNotTheGame) {
  const Folder folder;
  const std::string file = folder.path() / "full.tprec";
  // The limit on a file's size stands in for the disk's.
  const std::string script = folder.write("server", "#!/bin/sh\nulimit -f 16\nexec " TIDEPOOL_SERVER " \"$@\"\n");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  Operator op({"--record", file, "--status-interval", "0"}, script);
  const Child bots = start_client(op.server, {"--bots", "4", "--duration", "60"});
  ASSERT_TRUE(op.server.says("the recording has stopped, and the game goes on: " + file + ": cannot write it"));
  ASSERT_TRUE(op.has_clients(4));
  EXPECT_EQ(op.api("status")["recording"], false);
  op.server.signal(SIGTERM);
  EXPECT_EQ(op.server.wait(), 0);
  EXPECT_EQ(Child(TIDEPOOL_CLIENT, {"--replay", file}).wait(), 0);
}

TEST(RecordingPrograms, NoFileIsOverwrittenOrMisread) {
  const Folder folder;
  const std::string file = folder.write("old.tprec", "precious");
  const SilentPort port;
  Child server = start_server({"--record", file});
  Child client(TIDEPOOL_CLIENT, {"--connect", port.address(), "--record", file});
  for (Child* program : {&server, &client}) {
    EXPECT_EQ(program->wait(), 2);
    EXPECT_THAT(program->errors(), HasSubstr("it exists already"));
  }
  EXPECT_EQ(read_file(file), "precious");
  Child replay(TIDEPOOL_CLIENT, {"--replay", file});
  EXPECT_EQ(replay.wait(), 2);
  EXPECT_THAT(replay.errors(), HasSubstr("not a Tidepool recording"));
}

TEST(JsonLog, IsOneObjectALineWhateverAPlayerIsCalled) {
  Child server = start_server({"--log-format", "json"});
  ASSERT_TRUE(server.says("listening on"));
  const std::string last = json_lines(server.errors()).back()["message"];
  const Child client(TIDEPOOL_CLIENT, {"--connect", last.substr(last.rfind(' ') + 1), "--name", "\"}\n{\"level\":\\"});
  ASSERT_TRUE(server.says("joined from"));
  server.signal(SIGTERM);
  ASSERT_EQ(server.wait(), 0);
  for (const nlohmann::json& line : json_lines(server.errors())) {
    EXPECT_EQ(line.size(), 3U);
    EXPECT_EQ(line["level"], "info");
    EXPECT_THAT(line["time"].get<std::string>(), ::testing::MatchesRegex("[0-9-]{10}T[0-9:.]{12}Z"));
  }
  Child broken = start_server({"--log-format", "json", "missing.toml"});
  EXPECT_EQ(broken.wait(), 2);
  EXPECT_EQ(json_lines(broken.errors()).at(0)["level"], "error");
}

}  // namespace
}  // namespace tidepool::testing
