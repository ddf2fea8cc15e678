// Writes one of the reference workloads as a trace: tidepool-make-trace arena|horde|quiet|rough FILE [SEED]
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <numbers>
#include <random>

#include "tests/bench/yardstick/trace.hpp"

using namespace yardstick;

namespace {

constexpr float kTau = 2 * std::numbers::pi_v<float>;
constexpr std::uint32_t kTickRate = 30, kTicks = 240, kWarmupTicks = 60;
constexpr float kStep = 1.0F / kTickRate;

struct Workload {
  std::uint32_t clients, walkers, chasers, jostlers, idlers, bullets_per_tick, effects_per_tick, hits_per_tick;
  float half_extent, view_radius;
};

const std::map<std::string, Workload> kWorkloads = {
    {"arena", {64, 600, 250, 0, 150, 20, 10, 10, 100, 0}},
    {"horde", {1000, 12000, 5000, 0, 3000, 100, 50, 50, 600, 100}},
    {"quiet", {64, 36, 0, 0, 100000, 0, 0, 0, 600, 100}},
    {"rough", {64, 0, 0, 1500, 0, 0, 10, 10, 30, 0}},
};

enum class Motion { still, walk, steer, jostle, fly };

struct Actor {
  Record state;
  Motion motion;
  float speed = 0, turn = 0, climb = 0;
  int ticks_to_decision = 0;
  int ticks_left = -1;  // negative: lives until killed
};

float ground(float x, float y) { return 2 * std::sin(x / 23) * std::cos(y / 31); }

class Game {
 public:
  Game(const Workload& workload, unsigned seed) : workload_(workload), random_(seed) {
    for (std::uint32_t i = 0; i < workload.clients; ++i) place(kPlayer, Motion::steer);
    for (std::uint32_t i = 0; i < workload.walkers; ++i) place(kEnemy, Motion::walk);
    for (std::uint32_t i = 0; i < workload.chasers; ++i) place(kEnemy, Motion::steer);
    for (std::uint32_t i = 0; i < workload.jostlers; ++i) place(kEnemy, Motion::jostle);
    for (std::uint32_t i = 0; i < workload.idlers; ++i) place(kEnemy, Motion::still);
    end_tick();
  }

  void tick() {
    for (Actor& actor : characters_) move(actor);
    for (Actor& actor : transients_) {
      if (--actor.ticks_left > 0) move(actor);
      if (actor.ticks_left <= 0) emit(kDeactivate, actor);
    }
    std::erase_if(transients_, [](const Actor& actor) { return actor.ticks_left <= 0; });
    for (std::uint32_t i = 0; i < workload_.hits_per_tick; ++i) hit();
    for (std::uint32_t i = 0; i < workload_.bullets_per_tick; ++i) shoot();
    for (std::uint32_t i = 0; i < workload_.effects_per_tick; ++i) sparkle();
    end_tick();
  }

  bool save(const char* path) const {
    const Header header{
        {'T', 'R', 'C', '1'}, kTickRate, kTicks, kWarmupTicks, workload_.clients, next_id_, workload_.half_extent,
        workload_.view_radius};
    std::ofstream file(path, std::ios::binary);
    file.write(reinterpret_cast<const char*>(&header), sizeof header);
    file.write(reinterpret_cast<const char*>(records_.data()),
               static_cast<std::streamsize>(records_.size() * sizeof(Record)));
    return file.flush().good();
  }

 private:
  float between(float low, float high) { return low + (high - low) * static_cast<float>(random_() >> 8) / (1 << 24); }
  int ticks_between(float low, float high) { return static_cast<int>(between(low, high)); }
  Actor& any(std::size_t first, std::size_t end) { return characters_[first + random_() % (end - first)]; }
  void end_tick() { records_.push_back({}); }

  void emit(Op op, const Actor& actor) {
    records_.push_back(actor.state);
    records_.back().op = op;
  }

  Actor activate(Kind kind, Motion motion, float x, float y, float z, float yaw) {
    const Actor actor{{kActivate, next_id_++, kind, x, y, z, yaw, kind <= kEnemy ? 100U : 0U}, motion};
    emit(kActivate, actor);
    return actor;
  }

  Actor anywhere(Kind kind, Motion motion) {
    const float reach = workload_.half_extent - 1;
    const float x = between(-reach, reach), y = between(-reach, reach);
    return activate(kind, motion, x, y, ground(x, y), between(0, kTau));
  }

  void place(Kind kind, Motion motion) { characters_.push_back(anywhere(kind, motion)); }

  void decide(Actor& actor) {
    if (actor.motion == Motion::walk) {
      actor.state.yaw = between(0, kTau);
      actor.speed = between(1.5F, 4);
      actor.ticks_to_decision = ticks_between(30, 150);
    } else {
      actor.turn = between(-1.5F, 1.5F);
      actor.speed = between(3, 7);
      actor.ticks_to_decision = ticks_between(8, 45);
    }
  }

  void move(Actor& actor) {
    if (actor.motion == Motion::still) return;
    if (actor.motion != Motion::fly && --actor.ticks_to_decision <= 0) decide(actor);
    Record& state = actor.state;
    state.yaw = std::fmod(state.yaw + actor.turn * kStep + kTau, kTau);
    float x = state.x + std::cos(state.yaw) * actor.speed * kStep;
    float y = state.y + std::sin(state.yaw) * actor.speed * kStep;
    if (actor.motion == Motion::jostle) {
      const float shove = between(0, 1) < 0.005F ? 10 : 0.04F;  // now and then a teleport
      x += between(-shove, shove);
      y += between(-shove, shove);
    }
    if (std::max(std::abs(x), std::abs(y)) >= workload_.half_extent) {
      if (actor.motion == Motion::fly) {
        actor.ticks_left = 0;
        return;
      }
      state.yaw = std::fmod(state.yaw + kTau / 2, kTau);
    } else {
      state.x = x;
      state.y = y;
      state.z = actor.motion == Motion::fly ? state.z + actor.climb * kStep : ground(x, y);
    }
    emit(kMove, actor);
  }

  void hit() {
    Actor& enemy = any(workload_.clients, characters_.size());
    enemy.state.health -= std::min(enemy.state.health, 20U + static_cast<std::uint32_t>(random_() % 40));
    emit(enemy.state.health > 0 ? kHealth : kDeactivate, enemy);
    if (enemy.state.health == 0) enemy = anywhere(kEnemy, enemy.motion);
  }

  void shoot() {
    const Record from = any(0, workload_.clients).state;
    const float aim = std::fmod(from.yaw + between(-0.3F, 0.3F) + kTau, kTau);
    Actor bullet = activate(kBullet, Motion::fly, from.x, from.y, from.z + 1.5F, aim);
    bullet.speed = 40;
    bullet.climb = between(-1, 1);
    bullet.ticks_left = ticks_between(10, 90);
    transients_.push_back(bullet);
  }

  void sparkle() {
    const Record at = any(0, characters_.size()).state;
    Actor effect = activate(kEffect, Motion::still, at.x, at.y, at.z + 1, at.yaw);
    effect.ticks_left = 30;
    transients_.push_back(effect);
  }

  Workload workload_;
  std::mt19937 random_;
  std::uint32_t next_id_ = 0;
  std::vector<Actor> characters_, transients_;
  std::vector<Record> records_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3 || !kWorkloads.contains(argv[1])) {
    std::fputs("usage: tidepool-make-trace arena|horde|quiet|rough FILE [SEED]\n", stderr);
    return 2;
  }
  Game game(kWorkloads.at(argv[1]), argc > 3 ? static_cast<unsigned>(std::stoul(argv[3])) : 1);
  for (std::uint32_t tick = 1; tick < kTicks; ++tick) game.tick();
  if (game.save(argv[2])) return 0;
  std::fprintf(stderr, "%s: cannot write\n", argv[2]);
  return 1;
}
