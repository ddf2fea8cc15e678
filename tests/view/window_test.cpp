// The real tidepool-view, on SDL's driver that needs no display.
#include <gmock/gmock.h>
#include <stb_image.h>

#include <csignal>
#include <cstring>
#include <map>

#include "tests/support/child.hpp"
#include "tools/view/colour.hpp"

namespace tidepool::testing {
namespace {

using ::testing::HasSubstr;

Child start_view(const std::string& address, Words arguments) {
  arguments.insert(arguments.end(), {"--connect", address, "--size", "800x480"});
  return {TIDEPOOL_VIEW, std::move(arguments), {.environment = {"SDL_VIDEODRIVER=dummy"}}};
}

/// How many of an image's pixels, within 40 of its middle, have a colour.
int count_in_the_middle(const std::string& path, view::Colour colour) {
  int width = 0, height = 0, channels = 0, count = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> image(stbi_load(path.c_str(), &width, &height, &channels, 4),
                                                        stbi_image_free);
  for (int y = height / 2 - 40; image && y < height / 2 + 40; ++y) {
    for (int x = width / 2 - 40; x < width / 2 + 40; ++x) {
      count += static_cast<int>(std::memcmp(image.get() + std::ptrdiff_t{4} * (y * width + x), &colour, 3) == 0);
    }
  }
  return count;
}

TEST(ViewWindow, JoinsAGameAndDrawsItsOwnPawnOnTheLevel) {
  const Folder folder;
  const std::string game = folder.write("game.toml", R"(
    game.name = "100%s%n"
    levels.Plain.boxes = [{ min = [-50, -50, -1], max = [50, 50, 0] }]
    inputs.move = { x = "float", y = "float", aim = "angle" }
    pools.Walker = { asset = "/Game/Walker", size = 1, shape = { radius = 1 } }
    stock = { pawns = { pool = "Walker", spawn_points = [{ position = [30, 30, 1] }] }, movement = { speed = 5 } })");
  const std::string picture = folder.path() / "view.png";
  const Child server = start_server({game});
  const std::string recording = folder.path() / "view.tprec";
  Child window = start_view(server.address(), {"--name", "%s%n", "--screenshot", picture, "--record", recording});
  ASSERT_TRUE(window.says("joined \"100%s%n\"")) << window.errors();
  ASSERT_TRUE(window.says("playing as Walker")) << window.errors();
  window.signal(SIGTERM);
  EXPECT_EQ(window.wait(), 0) << window.errors();
  EXPECT_GT(count_in_the_middle(picture, view::kOwnColour), 500);
  EXPECT_GT(count_in_the_middle(picture, view::kFloor), 500);

  const std::string again = folder.path() / "replay.png";
  Child replay(TIDEPOOL_VIEW,
               {"--replay", recording, "--seek", "1000", "--size", "800x480", "--duration", "1", "--screenshot", again},
               {.environment = {"SDL_VIDEODRIVER=dummy"}});
  EXPECT_EQ(replay.wait(), 0) << replay.errors();
  EXPECT_GT(count_in_the_middle(again, view::kOwnColour), 500);
}

TEST(ViewWindow, FailsIfNoServerAnswersWithinItsDuration) {
  const SilentPort port;
  Child window = start_view(port.address(), {"--duration", "0.1"});
  EXPECT_EQ(window.wait(), 1);
  EXPECT_THAT(window.errors(), HasSubstr("no answer came"));
}

TEST(ViewWindow, SaysSoIfThereIsNoDisplay) {
  const SilentPort port;
  Child window(TIDEPOOL_VIEW, {"--connect", port.address()}, {.environment = {"SDL_VIDEODRIVER=x11"}});
  EXPECT_EQ(window.wait(), 1);
  EXPECT_THAT(window.errors(), HasSubstr("there is no display"));
}

TEST(ViewWindow, AnswersHelpAndRefusesBadUsage) {
  Child help(TIDEPOOL_VIEW, {"--help"});
  EXPECT_EQ(help.wait(), 0);
  EXPECT_THAT(help.output(), HasSubstr("--screenshot"));
  const SilentPort port;
  const std::map<std::string, std::string> wrong{
      {"--loss", "5"}, {"--lag-ms", "nan"}, {"--size", "800"}, {"--screenshot", "missing/view.png"}};
  for (const auto& [flag, value] : wrong) {
    Child window(TIDEPOOL_VIEW, {"--connect", port.address(), flag, value});
    EXPECT_EQ(window.wait(), 2) << flag;
    EXPECT_THAT(window.errors(), HasSubstr(flag + " is"));
  }
}

}  // namespace
}  // namespace tidepool::testing
