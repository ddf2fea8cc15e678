// Local pools and scenes, over an engine in C.
#include <map>
#include <set>

#include "tests/c_api/c_client.hpp"

namespace tidepool::testing {
namespace {

class CLocal : public ::testing::Test {
 protected:
  CLocal() {
    auto engine = sized<tp_engine>();
    engine.user = this;
    engine.create = [](void* user, const char* asset, std::int32_t /*kind*/) {
      return of(user).assets.emplace(++of(user).last, asset).first->first;
    };
    engine.show = [](void* user, std::uint64_t object) { EXPECT_TRUE(of(user).shown.insert(object).second); };
    engine.hide = [](void* user, std::uint64_t object) {
      EXPECT_EQ(of(user).shown.erase(object), 1U);
      if (of(user).on_hide) of(user).on_hide();
    };
    engine.destroy = [](void* user, std::uint64_t object) { EXPECT_EQ(of(user).assets.erase(object), 1U); };
    engine.place = [](void* user, std::uint64_t object, const tp_transform* world, const tp_transform* /*relative*/) {
      of(user).places[object] = world->position;
    };
    engine.attach = [](void* user, std::uint64_t object, std::uint64_t parent, const char* /*socket*/) {
      of(user).parents[object] = parent;
    };
    EXPECT_OK(tp_pools_create(&engine, &pools));
  }
  ~CLocal() override {
    tp_pools_destroy(pools);
    EXPECT_TRUE(assets.empty());
  }
  static CLocal& of(void* user) { return *static_cast<CLocal*>(user); }

  tp_pools pools = 0;
  std::uint64_t last = 0;
  std::map<std::uint64_t, std::string> assets;
  std::set<std::uint64_t> shown;
  std::map<std::uint64_t, tp_vec3> places;
  std::map<std::uint64_t, std::uint64_t> parents;
  std::function<void()> on_hide;
};

TEST_F(CLocal, PoolsWarmReuseAndRefuse) {
  auto options = sized<tp_pool_options>();
  options.warm = options.max = 1;
  EXPECT_OK(tp_pools_declare(pools, "/Game/Rock", &options));
  EXPECT_OK(tp_pools_warm(pools, 10, nullptr));
  EXPECT_EQ(assets.size(), 1U);
  std::uint64_t use = 0, object = 0, other = 0;
  EXPECT_OK(tp_pools_acquire(pools, "/Game/Rock", &use, &object));
  EXPECT_EQ(tp_pools_acquire(pools, "/Game/Rock", &other, &other), TP_POOL_FULL);
  EXPECT_OK(tp_pools_release(pools, use));
  EXPECT_OK(tp_pools_acquire(pools, "/Game/Rock", &other, &object));
  EXPECT_EQ(tp_pools_release(pools, use), TP_STALE_ID);
  EXPECT_EQ(shown, std::set{object});
  auto stats = sized<tp_pool_stats>();
  EXPECT_OK(tp_pools_get_stats(pools, nullptr, &stats));
  EXPECT_EQ(std::tuple(stats.created, stats.activations, stats.refusals), std::tuple(1U, 2U, 1U));
  EXPECT_EQ(tp_pools_get_stats(pools, "/Game/Roc", &stats), TP_UNKNOWN_POOL);
}

TEST_F(CLocal, ASceneShowsThePawnWithItsPartsAndGoesWithItsClientOrItsPools) {
  const Child server = start_server();
  for (const bool client_first : {true, false}) {
    CClient client(server.address());
    tp_scene scene = 0;
    EXPECT_OK(tp_scene_create(client.handle, pools, &scene));
    ASSERT_TRUE(
        client.until([&] { return client.status().pawn != 0 && !client.ids("$parts", client.status().pawn).empty(); }));
    EXPECT_OK(tp_scene_update(scene, tp_now()));
    const tp_id pawn = client.status().pawn;
    std::uint64_t body = 0, hat = 0, effect = 0;
    EXPECT_OK(tp_scene_object_of(scene, pawn, &body));
    EXPECT_OK(tp_scene_object_of(scene, client.ids("$parts", pawn)[0], &hat));
    EXPECT_EQ(assets.at(body), client.actor(pawn).asset);
    EXPECT_EQ(places.at(body).x, client.actor(pawn).render_transform.position.x);
    EXPECT_EQ(parents.at(hat), body);

    const auto options = sized<tp_effect_options>();
    EXPECT_OK(tp_scene_play(scene, "/Game/Arena/Effects/NS_Explosion.NS_Explosion", &options, &effect));
    EXPECT_OK(tp_scene_stop(scene, effect));
    EXPECT_EQ(tp_scene_stop(scene, effect), TP_STALE_ID);
    EXPECT_OK(client_first ? tp_client_destroy(client.handle) : tp_pools_destroy(pools));
    EXPECT_TRUE(shown.empty());
    EXPECT_EQ(tp_scene_update(scene, tp_now()), TP_BAD_HANDLE);
  }
}

TEST_F(CLocal, AnEngineCanReadAPlayerWhoseLeavingComesLaterInThePoll) {
  const Child server = start_server();
  CClient client(server.address());
  tp_scene scene = 0;
  EXPECT_OK(tp_scene_create(client.handle, pools, &scene));
  ASSERT_TRUE(client.until([&] { return client.status().pawn != 0; }));
  const tp_id owner = client.actor(client.status().pawn).owner;
  std::set<tp_result> reads;
  on_hide = [&] {
    auto player = sized<tp_player>();
    reads.insert(tp_player_get(client.handle, owner, &player));
  };
  EXPECT_OK(tp_client_disconnect(client.handle));
  client.poll();
  on_hide = nullptr;
  EXPECT_EQ(reads, std::set<tp_result>{TP_OK});
}

}  // namespace
}  // namespace tidepool::testing
