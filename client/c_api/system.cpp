// The client half of a game's module, as a table of C functions.
#include "client/c_api/objects.hpp"
#include "common/base/callback.hpp"
#include "tidepool/client_system.hpp"

namespace tidepool::c_api {
namespace {

/// What the system's function that is running on this thread may use.
struct SystemCall {
  const ClientWorld* world = nullptr;
  ClientWorld* polling = nullptr;
  ClientWorld* drawing = nullptr;
};
thread_local SystemCall system_call;

template <class World>
World& available(World* world, const char* where) {
  if (world == nullptr) reject(std::string("that call works only inside a system's ") + where, TP_BAD_HANDLE);
  return *world;
}

tp_motion to_motion(const PredictedMotion& own) {
  return {to_c(own.position), to_c(own.velocity), own.tick, own.base.bits(), to_c(own.resting)};
}
PredictedMotion from_motion(const tp_motion& given) {
  return {from_c(given.position), from_c(given.velocity), given.tick, given.resting != 0, ActorId(given.base)};
}

class TableSystem final : public ClientSystem, Collider {
 public:
  explicit TableSystem(const tp_system& table) : table_(table) {}

  Collider* collider() override {
    return table_.sweep != nullptr || table_.before_steps != nullptr || table_.after_steps != nullptr ? this : nullptr;
  }
  void on_poll(ClientWorld& world, float smoothing) override {
    const detail::ScopedValue scope(system_call, {.world = &world, .polling = &world});
    call_back(table_.on_poll, table_.user, smoothing);
  }
  void on_draw(ClientWorld& world, bool in_poll) override {
    const detail::ScopedValue scope(system_call, {.world = &world, .drawing = &world});
    call_back(table_.on_draw, table_.user, to_c(in_poll));
  }
  bool take_launch(const ClientWorld& world, PoolId pool, Vec3 origin, PredictedMotion& motion) override {
    const detail::ScopedValue scope(system_call, {.world = &world});
    const auto desc =
        std::ranges::find(world.manifest().pools, pool, [](const PoolDesc& one) { return PoolId(one.name); });
    const tp_vec3 from = to_c(origin);
    tp_motion start = to_motion(motion);
    if (call_back(table_.take_launch, table_.user, desc->name.c_str(), &from, &start) == 0) return false;
    motion = from_motion(start);
    return true;
  }
  void move_prediction(const ClientWorld& world, PredictedMotion& motion) override {
    const detail::ScopedValue scope(system_call, {.world = &world});
    tp_motion moved = to_motion(motion);
    call_back(table_.move_prediction, table_.user, &moved);
    motion = from_motion(moved);
  }

 private:
  [[nodiscard]] std::optional<LevelHit> sweep(Vec3 from, Vec3 to, float radius, float height,
                                              double tick) const override {
    return sweep_with(table_.sweep, table_.user, {to_c(from), to_c(to), radius, height, tick, tick});
  }
  [[nodiscard]] std::optional<LevelHit> sweep_since(Vec3 from, Vec3 to, float radius, double start,
                                                    double tick) const override {
    return sweep_with(table_.sweep, table_.user, {to_c(from), to_c(to), radius, 0, start, tick});
  }
  void before_steps(PawnStep& pawn) override {
    run_step(pawn, {}, [this](tp_step* step) { call_back(table_.before_steps, table_.user, step); });
  }
  void after_steps(PawnStep& pawn, Vec3 start) override {
    const tp_vec3 from = to_c(start);
    run_step(pawn, {}, [&](tp_step* step) { call_back(table_.after_steps, table_.user, step, &from); });
  }

  tp_system table_;
};

}  // namespace

std::shared_ptr<ClientSystem> make_system(const tp_system& table) { return std::make_shared<TableSystem>(table); }

}  // namespace tidepool::c_api

using namespace tidepool;
using namespace tidepool::c_api;

tp_result tp_system_sweep(const tp_sweep* sweep, tp_sweep_hit* hit) {
  return guarded([&] {
    const ClientWorld& world = available(system_call.world, "functions");
    const auto [from, to, radius, height, start, tick] = needed(sweep, "sweep");
    if (!std::isfinite(start) || !std::isfinite(tick)) reject("start and tick must be finite numbers");
    const CollisionWorld solid = world.collision(tick);
    needed(hit, "hit") = to_c(start < tick ? solid.sweep_for(tick - start, from_c(from), from_c(to), radius)
                                           : solid.sweep(from_c(from), from_c(to), radius, height));
  });
}

tp_result tp_system_pawn_time(int64_t* from, int64_t* to, float* fraction) {
  return guarded([&] {
    const std::optional<PawnTime> time = available(system_call.world, "functions").pawn_time();
    if (!time) reject("no pawn is being predicted by its own clock", TP_STALE_ID);
    needed(from, "from") = time->from;
    needed(to, "to") = time->to;
    needed(fraction, "fraction") = time->fraction;
  });
}

tp_result tp_system_resimulate() {
  return guarded([] { available(system_call.polling, "on_poll").resimulate(); });
}

tp_result tp_system_draw_at(tp_id actor, const tp_transform* transform) {
  return guarded([&] {
    available(system_call.drawing, "on_draw").draw_at(ActorId(actor), from_c(needed(transform, "transform")));
  });
}
