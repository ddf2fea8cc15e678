#include "tests/bench/systems/arena_run.hpp"

#include <gtest/gtest.h>

#include <new>

#include "tests/support/allocations.hpp"

namespace tidepool::bench {
namespace {

TEST(WarmArena, EveryFormOfNewIsCounted) {
  constexpr std::align_val_t kWide{256};
  const std::size_t before = testing::allocations_so_far();
  operator delete(operator new(1));
  operator delete[](operator new[](1, std::nothrow));
  operator delete(operator new(1, kWide), kWide);
  operator delete[](operator new[](1, kWide, std::nothrow), kWide);
  EXPECT_EQ(testing::allocations_so_far() - before, 4);
}

TEST(WarmArena, ItsTicksMakeNoHeapAllocation) {
  const ArenaRun run = run_arena({.matches = 0, .seed = 3});
  EXPECT_GT(run.warm_up_allocations, 0);
  EXPECT_EQ(run.allocations, 0);
  EXPECT_GT(run.kills, 50);
  EXPECT_EQ(run.bots_at_end, 8);
}

}  // namespace
}  // namespace tidepool::bench
