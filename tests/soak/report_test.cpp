#include <gmock/gmock.h>

#include "tools/soak/report/formatting.hpp"
#include "tools/soak/run/perf_monitor.hpp"

namespace tidepool::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

SoakReport failed_report() {
  const Violation violation{
      SoakCheck::precision, "a <b> & \"c\"", "name", "\x1b[2J\n\xff", "9", "Pawn[1]#2", 3, 40, 2, "again"};
  return {.game = "]]>", .simulated = true, .seeds = {{.seed = 1}, {.seed = 2, .violation = violation}}};
}

TEST(SoakReport, AViolationSaysWhereAndHowToRepeatIt) {
  EXPECT_EQ(failed_report().verdict(),
            "violation of precision: a <b> & \"c\"\n  seed 2, tick 40, client 3, actor Pawn[1]#2\n  field:  name\n"
            "  client: \\x1b[2J\\x0a\\xff\n  server: 9\n  repeat: again");
}

TEST(SoakReport, TheSummaryIsOneLineWhateverTheValuesHold) {
  const std::string summary = failed_report().summary();
  EXPECT_THAT(summary,
              AllOf(::testing::StartsWith(R"({"ok":false,)"), HasSubstr(R"("client_value":"\u001b[2J\n\ufffd")")));
  EXPECT_EQ(summary, plain(summary));
}

TEST(SoakReport, JunitHasACaseForEachSeedAndNoMarkupOfTheUsers) {
  EXPECT_THAT(failed_report().junit(),
              AllOf(HasSubstr(R"(<testsuite name="soak.sim.]]&#62;" tests="2" failures="1")"),
                    HasSubstr(R"(name="seed 1" time="0"/>)"),
                    HasSubstr(R"(<failure type="precision" message="a &#60;b&#62; &#38; &#34;c&#34;">)"),
                    ::testing::Not(HasSubstr("\x1b"))));
}

TEST(SoakReport, APathInTheRepeatCommandIsOneWord) {
  EXPECT_EQ(shell_word("games/a-1.toml"), "games/a-1.toml");
  EXPECT_EQ(shell_word("it's $(x)\n"), R"($'it\'s $(x)\x0a')");
}

/// Ten ticks a second, of which one in fifty takes 20 ms and the others 1 ms.
PerfMonitor gauge_of(int seconds, const std::function<double(double)>& memory_at) {
  PerfMonitor monitor(seconds);
  for (int tick = 1; tick <= 10 * seconds; ++tick)
    monitor.note_tick(tick / 10.0, tick % 50 == 0 ? 20 : 1, 1, [&] { return memory_at(tick / 10.0); });
  return monitor;
}

TEST(SoakPerfMonitor, ALeakFailsALongRunButWarmingUpDoesNot) {
  const auto leaking = [](double seconds) { return 100 + seconds / 10; };
  EXPECT_NEAR(gauge_of(600, leaking).measures().memory_trend_mb_per_minute, 6, 0.01);
  EXPECT_EQ(gauge_of(600, leaking).check_limits({})->check, SoakCheck::memory);
  EXPECT_FALSE(gauge_of(600, leaking).check_limits({.max_memory_growth = 0.3}));
  EXPECT_FALSE(gauge_of(600, [](double seconds) { return std::min(seconds, 200.0); }).check_limits({}));
}

TEST(SoakPerfMonitor, SlowTicksFailOnlyPastTheGivenLimit) {
  const PerfMonitor monitor = gauge_of(60, [](double /*seconds*/) { return 1; });
  EXPECT_NEAR(monitor.measures().tick_p50_ms, 1, 0.05);
  EXPECT_EQ(monitor.measures().tick_p99_ms, 20);
  EXPECT_FALSE(monitor.check_limits({.max_tick_ms = 21}));
  EXPECT_EQ(monitor.check_limits({.max_tick_ms = 19})->check, SoakCheck::tick_time);
}

}  // namespace
}  // namespace tidepool::testing
