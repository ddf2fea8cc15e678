// The server's log, when nothing reads it.
#include "server/host/log.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "tests/playtest/operator.hpp"

namespace tidepool::testing {
namespace {

using detail::Log;
using detail::LogLevel;

/// A named pipe, which is read only when the test says so.
class LogPipe : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
    file = open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  }
  void TearDown() override { close(file); }

  bool read_until(const std::string& wanted) {
    return eventually([&] {
      std::array<char, 4096> piece{};
      for (ssize_t count = 0; (count = read(file, piece.data(), piece.size())) > 0;)
        text.append(piece.data(), static_cast<std::size_t>(count));
      return text.find(wanted) != std::string::npos;
    });
  }

  Folder folder;
  std::string path = folder.path() / "pipe";
  int file = -1;
  std::string text;
};

TEST_F(LogPipe, AFullOneHoldsUpNeitherTheTickNorSigterm) {
  Child server = start_server({"-c", R"(exec "$0" --status-interval 0.001 --admin-token-file "$1" 2>"$2")",
                               TIDEPOOL_SERVER, folder.write("token", Operator::kToken), path},
                              "/bin/sh");
  ASSERT_TRUE(read_until("listening on"));
  while (write(file, "x", 1) == 1) continue;
  const auto tick = [&] {
    const Answer status = call_port(admin_port_in(text), "GET", "/api/v1/status", "", bearer(Operator::kToken));
    return status.json().value("tick", -1);
  };
  const int first = tick();
  EXPECT_TRUE(eventually([&] { return tick() > first + 10; }));
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait(), 0);
}

TEST_F(LogPipe, EachLineComesOutWholeOrIsCountedAsDropped) {
  constexpr int kLines = 4000;
  const Log log(LogLevel::info, detail::LogFormat::text, file);
  for (int line = 0; line < kLines; ++line) log.write(LogLevel::info, std::string(1000, '-') + "$");
  EXPECT_FALSE(log.flush({}));
  ASSERT_TRUE(eventually([&] { return read_until("") && log.flush({}); }));
  log.write(LogLevel::info, "the end");
  ASSERT_TRUE(read_until("the end\n"));
  const std::string lead = "warning: ";
  std::ptrdiff_t dropped = 0;
  for (std::size_t at = 0; (at = text.find(lead, at)) != std::string::npos;)
    dropped += std::stoi(text.substr(at += lead.size(), 9));
  EXPECT_EQ(std::ranges::count(text, '$') + dropped, kLines);
  EXPECT_LT(text.size(), 3 * Log::kMostWaitingBytes);
}

}  // namespace
}  // namespace tidepool::testing
