// Who may make which admin call, and what size a pool is advised to have.
#include "server/launcher/admin/access.hpp"

#include <gtest/gtest.h>

#include "server/launcher/admin/snapshot.hpp"

namespace tidepool::testing {
namespace {

using detail::Access;
using Headers = std::map<std::string, std::string>;

const std::string kAdminToken = "0123456789abcdef";
const Headers kBearer{{"authorization", "Bearer " + kAdminToken}};

int verdict(Access access, Headers headers = {}, const std::string& peer = "127.0.0.1",
            const std::string& token = kAdminToken) {
  headers.emplace("host", "localhost:7780");
  const auto refusal = detail::refusal_of({.headers = std::move(headers), .peer = peer}, access, token);
  return refusal ? refusal->status : 200;
}

TEST(AdminAccess, ChangesNeedTheTokenFromAnywhere) {
  EXPECT_EQ(verdict(Access::change), 401);
  EXPECT_EQ(verdict(Access::change, kBearer), 200);
  EXPECT_EQ(verdict(Access::change, {{"authorization", "bearer " + kAdminToken}}, "192.0.2.1"), 200);
  for (const std::string& wrong : {"Bearer " + kAdminToken + "0", "Bearer " + kAdminToken.substr(1), kAdminToken,
                                   "Basic " + kAdminToken, std::string("Bearer "), std::string("Bearer")}) {
    EXPECT_EQ(verdict(Access::change, {{"authorization", wrong}}), 401) << wrong;
    EXPECT_EQ(verdict(Access::read, {{"authorization", wrong}}), 401) << wrong;
    EXPECT_EQ(verdict(Access::change, {{"authorization", wrong}}, "127.0.0.1", ""), 401) << wrong;
  }
}

TEST(AdminAccess, AwayFromLoopbackAllButHealthNeedsIt) {
  for (const std::string peer : {"192.0.2.1", "::ffff:192.0.2.1", "2001:db8::1", ""}) {
    EXPECT_EQ(verdict(Access::health, {}, peer), 200);
    EXPECT_EQ(verdict(Access::page, {}, peer), 401);
    EXPECT_EQ(verdict(Access::read, {}, peer), 401);
    EXPECT_EQ(verdict(Access::read, kBearer, peer), 200);
  }
  for (const std::string peer : {"127.0.0.1", "127.9.9.9", "::1", "::ffff:127.0.0.1"})
    EXPECT_EQ(verdict(Access::read, {}, peer), 200) << peer;
}

TEST(AdminAccess, ANamePointedAtLoopbackOrAProxyCountsAsAway) {
  for (const std::string host : {"evil.example:7780", "localhost.evil.example", "127.0.0.1.evil.example", "", "["})
    EXPECT_EQ(verdict(Access::read, {{"host", host}}), 401) << host;
  for (const std::string host : {"LOCALHOST", "127.0.0.1:1", "[::1]:7780"})
    EXPECT_EQ(verdict(Access::read, {{"host", host}}), 200) << host;
  EXPECT_EQ(verdict(Access::read, {{"x-forwarded-for", "192.0.2.1"}}), 401);
}

TEST(AdminAccess, AnotherSiteGetsNothingButALinkToThePage) {
  for (Headers foreign : {Headers{{"origin", "http://localhost:8000"}}, Headers{{"origin", "null"}},
                          Headers{{"sec-fetch-site", "cross-site"}}, Headers{{"sec-fetch-site", "same-site"}}}) {
    foreign.insert(kBearer.begin(), kBearer.end());
    for (const Access access : {Access::health, Access::page, Access::read, Access::change})
      EXPECT_EQ(verdict(access, foreign), 403);
  }
  const Headers link{{"sec-fetch-site", "cross-site"}, {"sec-fetch-dest", "document"}};
  EXPECT_EQ(verdict(Access::page, link), 200);
  EXPECT_EQ(verdict(Access::read, link), 403);
  EXPECT_EQ(verdict(Access::read, {{"origin", "http://localhost:7780"}}), 200);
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
