// The launcher's schedule and status line, in virtual time.
#include <gtest/gtest.h>

#include "server/host/status_meter.hpp"

namespace tidepool::detail {
namespace {

using namespace std::chrono_literals;

constexpr Time kStart = 1234s + 5ns;

/// Runs ticks that each take `cost` until `end`, and counts them.
std::uint64_t run(TickSchedule& schedule, Time& now, Time end, Time cost) {
  std::uint64_t ticks = 0;
  for (; (now = std::max(now, schedule.deadline())) < end; now += cost, ++ticks) schedule.begin_tick(now);
  return ticks;
}

TEST(TickSchedule, DoesNotDriftAtRatesThatDoNotDivideASecond) {
  for (const int rate : {10, 30, 60, 127, 128}) {
    TickSchedule schedule(kStart, rate);
    Time now = kStart;
    EXPECT_EQ(run(schedule, now, kStart + 1h, 3ms), 3600 * rate);
    EXPECT_EQ(schedule.deadline(), kStart + 1h);
    EXPECT_EQ(schedule.late(), 0);
  }
}

TEST(TickSchedule, ATickIsLateOnceTheNextIsDue) {
  TickSchedule schedule(kStart, 10);
  schedule.begin_tick(kStart + 100ms - 1ns);
  EXPECT_EQ(schedule.late(), 0);
  schedule.begin_tick(kStart + 200ms);
  EXPECT_EQ(schedule.late(), 1);
  EXPECT_EQ(schedule.deadline(), kStart + 200ms);
}

TEST(TickSchedule, CatchesUpAShortStallInFull) {
  TickSchedule schedule(kStart, 10);
  Time now = kStart + 450ms;
  EXPECT_EQ(run(schedule, now, kStart + 1s, 1ms), 10);
  EXPECT_EQ(schedule.late(), 4);
  EXPECT_EQ(schedule.dropped(), 0);
}

TEST(TickSchedule, DropsALongStallAndKeepsItsPhase) {
  for (const Time stall : {Time(10s), Time(24h * 365 * 100)}) {
    TickSchedule schedule(kStart, 128);
    Time now = kStart + stall;
    EXPECT_EQ(run(schedule, now, kStart + stall + 1ns, 0ns), 1 + TickSchedule::kMaxCatchUp);
    EXPECT_EQ(schedule.dropped(), stall / 1s * 128 - TickSchedule::kMaxCatchUp);
    EXPECT_EQ(schedule.deadline(), kStart + stall + Time(1s) / 128);
  }
}

TEST(TickSchedule, OwesNoMoreAfterALongOverloadThanAfterAShortOne) {
  TickSchedule schedule(kStart, 10);
  Time now = kStart;
  EXPECT_EQ(run(schedule, now, kStart + 60s, 200ms), 300);
  EXPECT_EQ(run(schedule, now, kStart + 61s, 0ns), 10 + TickSchedule::kMaxCatchUp);
  EXPECT_EQ(schedule.dropped(), 300 - TickSchedule::kMaxCatchUp);
}

TEST(StatusMeter, EachLineCoversItsOwnInterval) {
  StatusMeter meter(kStart);
  meter.count_tick(1ms);
  meter.count_tick(4ms);
  StatusCounters reading{.at = kStart + 2s,
                         .tick = 60,
                         .actors = 9,
                         .refusals = 3,
                         .late = 1,
                         .server = {.clients = 2, .bytes_sent = 5000, .state_packets = 200, .lost_packets = 3},
                         .world = {.rejected_writes = 7}};
  EXPECT_EQ(meter.end_interval(reading),
            "tick 60: clients 2, actors 9, tick time 2.50 ms (worst 4.00), sent 2.5 kB/s, loss 1.5%, late ticks 1, "
            "rejected writes 7, pool refusals 3");
  reading.at += 2s;
  EXPECT_EQ(meter.end_interval(reading),
            "tick 60: clients 2, actors 9, tick time 0.00 ms (worst 0.00), sent 0.0 kB/s, loss 0.0%, late ticks 0");
}

}  // namespace
}  // namespace tidepool::detail
