// Who may make which admin call, and what size a pool is advised to have.
#include "server/host/admin/access.hpp"

#include <gtest/gtest.h>

#include "server/host/admin/snapshot.hpp"

namespace tidepool::testing {
namespace {

TEST(AdminAccess, OnlyTheWholeTokenLetsACallIn) {
  const std::string token = "0123456789abcdef";
  const auto verdict = [&](const std::string& given) {
    const auto refusal = detail::refusal_of(
        {.headers = {{"host", "localhost:7780"}, {"authorization", given}}, .peer = "127.0.0.1"}, token);
    return refusal ? refusal->status : 200;
  };
  EXPECT_EQ(verdict("Bearer " + token), 200);
  EXPECT_EQ(verdict("bearer " + token), 200);
  for (const std::string& wrong : {"Bearer " + token + "0", "Bearer " + token.substr(1), token, "Basic " + token,
                                   std::string("Bearer "), std::string("Bearer"), std::string()})
    EXPECT_EQ(verdict(wrong), 401) << wrong;
}

TEST(PoolAdvice, LeavesAQuarterSpareAndDoublesAMaxThatRefused) {
  const auto advice = [](const PoolStats& stats) {
    const PoolDesc pool = detail::advised({{{.size = 50, .max = 100}, "A"}, stats});
    return std::pair<int, int>(pool.size, pool.max_slots());
  };
  EXPECT_EQ(advice({}), std::pair(50, 100));
  EXPECT_EQ(advice({.high_water = 1}), std::pair(2, 100));
  EXPECT_EQ(advice({.high_water = 60}), std::pair(75, 100));
  EXPECT_EQ(advice({.high_water = 100, .recycled = 5}), std::pair(100, 100));
  EXPECT_EQ(advice({.high_water = 100, .refusals = 5}), std::pair(125, 200));
}

}  // namespace
}  // namespace tidepool::testing
