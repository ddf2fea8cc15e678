// What Skirmish's server and clients share: its declarations, and the three predicted steps of a soldier.
#pragma once

#include "tidepool/schema.hpp"

struct Stick {
  float x = 0, y = 0;
  tp::Angle aim{};
};

struct Trigger {
  bool held = false;
};

struct Shot {
  tp::ActorId victim{};  ///< Null for a miss.
  tp::Vec3 end{};        ///< For drawing a tracer.
};

struct Game {
  static constexpr int kMagazine = 12;
  static constexpr float kRange = 60;
  static constexpr std::uint32_t kShotTicks = 5, kReloadTicks = 30, kThrowTicks = 60;

  tp::Schema schema;
  tp::PoolId soldier = schema.pool("Soldier");
  tp::PoolId drone = schema.pool("Drone");
  tp::PoolId grenade = schema.pool("Grenade");
  tp::Field<int> rounds = schema.field<int>(soldier, "rounds");
  tp::Input<Stick> stick = schema.input<Stick>("stick", {{&Stick::x, "x", {.min = -1, .max = 1, .precision = 0.01}},
                                                         {&Stick::y, "y", {.min = -1, .max = 1, .precision = 0.01}},
                                                         {&Stick::aim, "aim", {.precision = 0.001}}});
  tp::Input<Trigger> fire = schema.input<Trigger>("fire", {{&Trigger::held, "held"}});
  tp::Input<Trigger> lob = schema.input<Trigger>("lob", {{&Trigger::held, "held"}});
  tp::ServerEvent<Shot> shot = schema.server_event<Shot>("shot", {{&Shot::victim, "victim"}, {&Shot::end, "end"}});

  Game() {
    schema.step("move", stick, {}, [](tp::PawnStep& pawn, const Stick& input) {
      pawn.rotation = tp::Quat::from_yaw(input.aim.radians);
      pawn.walk({input.x, input.y}, {.speed = 5});
    });

    schema.step("rifle", fire, {.fields = {rounds}, .hits = {"Drone"}, .moves = false},
                [rounds = rounds, shot = shot](tp::PawnStep& pawn, const Trigger& trigger) {
                  std::uint32_t& busy = pawn.counters()[0];
                  if (busy > 0 && --busy > 0) return;
                  if (pawn.get(rounds) == 0) pawn.set(rounds, kMagazine);
                  if (!trigger.held) return;
                  pawn.set(rounds, pawn.get(rounds) - 1);
                  busy = pawn.get(rounds) > 0 ? kShotTicks : kReloadTicks;
                  const tp::Vec3 end = pawn.position + rotate(pawn.rotation, {kRange, 0, 0});
                  const tp::RayHit hit = pawn.ray(pawn.position, end).value_or(tp::RayHit{.point = end});
                  pawn.raise(shot, {hit.actor, hit.point});
                });

    schema.step("throw", lob, {.activates = {grenade}, .moves = false},
                [grenade = grenade](tp::PawnStep& pawn, const Trigger& trigger) {
                  std::uint32_t& busy = pawn.counters()[0];
                  if ((busy > 0 && --busy > 0) || !trigger.held) return;
                  tp::Transform hand = pawn.socket("hand");
                  hand.rotation = hand.rotation * tp::Quat::from_euler(0, tp::degrees(-30), 0);
                  if (pawn.activate(grenade, hand)) busy = kThrowTicks;
                });
  }
};
