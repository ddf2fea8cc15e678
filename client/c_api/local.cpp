// Local pools and scenes, over an engine that is a table of C functions.
#include "client/c_api/objects.hpp"
#include "tidepool/scene.hpp"

namespace tidepool::c_api {
namespace {

class TableEngine final : public SceneEngine {
 public:
  explicit TableEngine(const tp_engine& given) : table(given) {}

  EngineObject create(const ObjectDesc& desc) override {
    return call_back(table.create, table.user, std::string(desc.asset).c_str(), static_cast<std::int32_t>(desc.kind));
  }
  void show(EngineObject object) override { call_back(table.show, table.user, object); }
  void hide(EngineObject object) override { call_back(table.hide, table.user, object); }
  void destroy(EngineObject object) override { call_back(table.destroy, table.user, object); }
  void place(EngineObject object, const Placement& placement) override {
    const tp_transform world = to_c(placement.world), relative = to_c(placement.relative);
    call_back(table.place, table.user, object, &world, &relative);
  }
  void attach(EngineObject object, EngineObject parent, std::string_view socket) override {
    call_back(table.attach, table.user, object, parent, std::string(socket).c_str());
  }
  void detach(EngineObject object) override { call_back(table.detach, table.user, object); }
  void set_collision(EngineObject part, PartCollision collision) override {
    call_back(table.set_collision, table.user, part, to_c(collision == PartCollision::own));
  }
  void rewind(EngineObject effect) override { call_back(table.rewind, table.user, effect); }
  void play(EngineObject effect, double age) override { call_handler(table.play, table.user, effect, age); }

  const tp_engine table;
};

struct PoolsObject {
  static constexpr const char* kNoun = "set of pools";

  explicit PoolsObject(const tp_engine& table) : engine(table) {}

  TableEngine engine;
  LocalPools pools{engine};
  SceneHandles scenes;
};

struct SceneHolder {
  static constexpr const char* kNoun = "scene";

  SceneHolder(ClientObject& its_client, PoolsObject& its_pools, const SceneOptions& options)
      : client(its_client), pools(its_pools), scene(client.client, pools.engine, pools.pools, options) {}
  SceneHolder(const SceneHolder&) = delete;
  SceneHolder& operator=(const SceneHolder&) = delete;
  ~SceneHolder() {
    client.scenes.erase(handle);
    pools.scenes.erase(handle);
  }

  ClientObject& client;
  PoolsObject& pools;
  tp_scene handle = 0;
  Scene scene;
  Subscription showing = scene.on_show([&table = pools.engine.table](const SceneObject& shown) {
    call_handler(table.shown, table.user, shown.object, shown.actor.id().bits(), shown.part.bits());
  });
  Subscription adopting = scene.on_adopt([&table = pools.engine.table](const SceneObject& adopted) {
    call_handler(table.adopted, table.user, adopted.object, adopted.actor.id().bits());
  });
  Subscription dressing = scene.on_parts_changed([&table = pools.engine.table](ActorView pawn) {
    call_handler(table.parts_changed, table.user, pawn.id().bits());
  });
};

}  // namespace

void SceneHandles::destroy_all() {
  while (!empty()) Registry<SceneHolder>::all().erase(*begin());
}

}  // namespace tidepool::c_api

using namespace tidepool;
using namespace tidepool::c_api;

tp_result tp_pools_create(const tp_engine* engine, tp_pools* pools) {
  return guarded([&] {
    needed(pools, "pools") = 0;
    const tp_engine table = read_struct(engine, "engine");
    if (table.create == nullptr || table.show == nullptr || table.hide == nullptr || table.destroy == nullptr)
      reject("an engine needs create, show, hide and destroy");
    *pools = Registry<PoolsObject>::all().add(std::make_unique<PoolsObject>(table));
  });
}

tp_result tp_pools_destroy(tp_pools pools) { return destroy<PoolsObject>(pools); }

tp_result tp_pools_declare(tp_pools pools, const char* asset, const tp_pool_options* options) {
  return with<PoolsObject>(pools, [&](PoolsObject& self) {
    const tp_pool_options given = read_struct(options, "options");
    if (given.kind < TP_KIND_ACTOR || given.kind > TP_KIND_PART)
      reject("kind is " + std::to_string(given.kind) + ", expected a TP_KIND_");
    LocalPoolOptions wanted{.kind = static_cast<ObjectKind>(given.kind),
                            .size = given.warm,
                            .when_full = given.recycles != 0 ? WhenFull::recycle : WhenFull::refuse};
    if (given.max != 0) wanted.max = given.max;
    if (given.linger != 0) wanted.overflow_linger = std::max(given.linger, 0.0);
    unwrap(self.pools.declare(needed_text(asset, "asset"), wanted));
  });
}

tp_result tp_pools_warm(tp_pools pools, size_t most, size_t* left) {
  return with<PoolsObject>(pools, [&](PoolsObject& self) {
    const std::size_t cold = self.pools.warm(most);
    if (left != nullptr) *left = cold;
  });
}

tp_result tp_pools_update(tp_pools pools, double now) {
  return with<PoolsObject>(pools, [&](PoolsObject& self) {
    refuse_in_callback();
    self.pools.update(time_of(now, "now"));
  });
}

tp_result tp_pools_acquire(tp_pools pools, const char* asset, uint64_t* use, uint64_t* object) {
  return with<PoolsObject>(pools, [&](PoolsObject& self) {
    needed(use, "use") = needed(object, "object") = 0;
    const LocalObject taken = unwrap(self.pools.acquire(needed_text(asset, "asset")));
    *use = static_cast<uint64_t>(taken.id);
    *object = taken.object;
  });
}

tp_result tp_pools_release(tp_pools pools, uint64_t use) {
  return with<PoolsObject>(pools, [&](PoolsObject& self) {
    if (!self.pools.release(LocalId{use})) reject("that use is over", TP_STALE_ID);
  });
}

tp_result tp_pools_clear(tp_pools pools) {
  return with<PoolsObject>(pools, [](PoolsObject& self) { self.pools.clear(); });
}

tp_result tp_pools_get_stats(tp_pools pools, const char* asset, tp_pool_stats* stats) {
  return with<PoolsObject>(pools, [&](const PoolsObject& self) {
    const LocalPoolStats own = asset != nullptr ? unwrap(self.pools.stats(asset)) : self.pools.stats();
    write_struct(stats,
                 {0, own.active, own.sleeping, own.cold, own.high_water, own.activations, own.created, own.destroyed,
                  own.refusals, own.recycled},
                 "stats");
  });
}

tp_result tp_scene_create(tp_client client, tp_pools pools, tp_scene* scene) {
  const tp_scene_options defaults{sizeof defaults, 0, 0, 0, 0};
  return tp_scene_create_with(client, pools, &defaults, scene);
}

tp_result tp_scene_create_with(tp_client client, tp_pools pools, const tp_scene_options* options, tp_scene* scene) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    needed(scene, "scene") = 0;
    const tp_scene_options given = read_struct(options, "options");
    SceneOptions wanted{.by_name = given.by_name != 0};
    if (given.warm_per_update != 0) wanted.warm_per_update = given.warm_per_update;
    if (given.max_warm != 0) wanted.max_warm = given.max_warm;
    if (given.max_local_effects != 0) wanted.max_local_effects = given.max_local_effects;
    PoolsObject& objects = Registry<PoolsObject>::all().find(pools);
    if (objects.engine.table.place == nullptr) reject("the engine of a scene needs place");
    auto made = std::make_unique<SceneHolder>(self, objects, wanted);
    SceneHolder& holder = *made;
    *scene = holder.handle = Registry<SceneHolder>::all().add(std::move(made));
    self.scenes.insert(*scene);
    objects.scenes.insert(*scene);
  });
}

tp_result tp_scene_destroy(tp_scene scene) { return destroy<SceneHolder>(scene); }

tp_result tp_scene_update(tp_scene scene, double now) {
  return with<SceneHolder>(scene, [&](SceneHolder& self) {
    refuse_in_callback();
    self.scene.update(time_of(now, "now"));
  });
}

tp_result tp_scene_update_at(tp_scene scene, double now, double tick) {
  return with<SceneHolder>(scene, [&](SceneHolder& self) {
    refuse_in_callback();
    if (!std::isfinite(tick)) reject("tick is not a finite number");
    self.scene.update(time_of(now, "now"), tick);
  });
}

tp_result tp_scene_get_stats(tp_scene scene, tp_scene_stats* stats) {
  return with<SceneHolder>(scene, [&](const SceneHolder& self) {
    const SceneStats own = self.scene.stats();
    write_struct(stats, {0, own.shown, own.waiting, own.local_effects, own.effects_played, own.missing}, "stats");
  });
}

tp_result tp_scene_object_of(tp_scene scene, tp_id id, uint64_t* object) {
  // Actors, items and local effects never share an id.
  return with<SceneHolder>(
      scene, [&](const SceneHolder& self) { needed(object, "object") = self.scene.object_of(ActorId(id)); });
}

tp_result tp_scene_play(tp_scene scene, const char* asset, const tp_effect_options* options, uint64_t* effect) {
  return with<SceneHolder>(scene, [&](SceneHolder& self) {
    const tp_effect_options given = read_struct(options, "options");
    const std::string socket = text_or_empty(given.socket);
    const LocalEffectOptions wanted{.transform = given.transform != nullptr ? from_c(*given.transform) : Transform(),
                                    .parent = ActorId(given.parent),
                                    .part = ItemId(given.part),
                                    .socket = socket,
                                    .with_parent = given.stays != 0 ? WithParent::stay : WithParent::sleep,
                                    .reset = given.reset != 0,
                                    .lifespan = given.lifespan != 0 ? std::optional(given.lifespan) : std::nullopt};
    const LocalEffectId id = unwrap(self.scene.play(needed_text(asset, "asset"), wanted));
    if (effect != nullptr) *effect = static_cast<uint64_t>(id);
  });
}

tp_result tp_scene_stop(tp_scene scene, uint64_t effect) {
  return with<SceneHolder>(scene, [&](SceneHolder& self) {
    if (!self.scene.stop(LocalEffectId{effect})) reject("that effect is over", TP_STALE_ID);
  });
}
