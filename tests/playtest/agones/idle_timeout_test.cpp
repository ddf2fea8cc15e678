// When a pod gives its match up, in virtual time.
#include "server/host/agones/idle_timeout.hpp"

#include <gtest/gtest.h>

namespace tidepool::testing {
namespace {

using namespace std::chrono_literals;
using detail::IdleTimeout;

TEST(IdleTimeouts, APodOnOfferWaitsForEver) {
  IdleTimeout timeout({});
  EXPECT_FALSE(timeout.judge(0s, 0, 0));
  EXPECT_FALSE(timeout.judge(1000h, 0, 0));
}

TEST(IdleTimeouts, TheWaitForAFirstPlayerCountsFromTheAllocation) {
  IdleTimeout timeout({});
  EXPECT_FALSE(timeout.judge(0s, 0, 0));
  EXPECT_FALSE(timeout.judge(1h, 0, 1));
  EXPECT_FALSE(timeout.judge(1h + 119s, 0, 1));
  EXPECT_EQ(timeout.judge(1h + 120s, 0, 1), "nobody joined within 120 s of the allocation");
}

TEST(IdleTimeouts, EachPlayerWhoComesRestartsTheWaitOfAnEmptyMatch) {
  IdleTimeout timeout({});
  EXPECT_FALSE(timeout.judge(0s, 0, 1));
  EXPECT_FALSE(timeout.judge(1s, 1, 1));
  EXPECT_FALSE(timeout.judge(15s, 0, 1));
  EXPECT_FALSE(timeout.judge(16s, 1, 1));
  EXPECT_FALSE(timeout.judge(30s, 0, 1));
  EXPECT_EQ(timeout.judge(31s, 0, 1), "the server has been empty for 15 s");
}

TEST(IdleTimeouts, AMatchWithAPlayerOutlastsBothTimeouts) {
  IdleTimeout timeout({});
  EXPECT_FALSE(timeout.judge(0s, 0, 1));
  EXPECT_FALSE(timeout.judge(1h, 1, 1));
  EXPECT_FALSE(timeout.judge(2h, 1, 2));
  EXPECT_FALSE(timeout.judge(3h, 1, 2));
}

TEST(IdleTimeouts, NewsOfTheAllocationMayComeAfterItsPlayersHaveGone) {
  IdleTimeout timeout({});
  EXPECT_FALSE(timeout.judge(0s, 1, 0));
  EXPECT_FALSE(timeout.judge(1s, 0, 1));
  EXPECT_TRUE(timeout.judge(15s, 0, 1));
}

TEST(IdleTimeouts, ASecondAllocationHoldsTheMatchForThoseOnTheirWay) {
  IdleTimeout timeout({});
  EXPECT_FALSE(timeout.judge(0s, 1, 1));
  EXPECT_FALSE(timeout.judge(1h, 1, 2));
  EXPECT_FALSE(timeout.judge(1h + 1s, 1, 2));
  EXPECT_FALSE(timeout.judge(1h + 119s, 0, 2));
  EXPECT_TRUE(timeout.judge(1h + 120s, 0, 2));
}

TEST(IdleTimeouts, AMatchEndsSoonWhileItIsEmptyingOrItsWaitIsNearlyOver) {
  IdleTimeout timeout({});
  const auto ends_soon = [&](Time now, std::uint32_t players, std::uint32_t allocations) {
    EXPECT_FALSE(timeout.judge(now, players, allocations));
    return timeout.ends_soon(now, players);
  };
  EXPECT_FALSE(ends_soon(0s, 0, 0));
  EXPECT_FALSE(ends_soon(1h, 0, 1));
  EXPECT_FALSE(ends_soon(1h + 104s, 0, 1));
  EXPECT_TRUE(ends_soon(1h + 105s, 0, 1));
  EXPECT_FALSE(ends_soon(1h + 106s, 1, 1));
  EXPECT_TRUE(ends_soon(1h + 107s, 0, 1));
  EXPECT_FALSE(ends_soon(1h + 108s, 0, 2)) << "an allocation that was under way keeps it going";
}

TEST(IdleTimeouts, ZeroIsNever) {
  IdleTimeout patient({.join_timeout = 0s});
  EXPECT_FALSE(patient.judge(0s, 0, 1));
  EXPECT_FALSE(patient.judge(1000h, 0, 1));
  EXPECT_FALSE(patient.judge(1001h, 1, 2));
  EXPECT_TRUE(patient.judge(1002h, 0, 2)) << "the other timeout still holds";

  IdleTimeout lasting({.empty_timeout = 0s});
  EXPECT_FALSE(lasting.judge(0s, 1, 1));
  EXPECT_FALSE(lasting.judge(1000h, 0, 1));
}

}  // namespace
}  // namespace tidepool::testing
