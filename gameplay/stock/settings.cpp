// How the stock rules' settings travel in the manifest.
#include "common/protocol/manifest_message.hpp"
#include "tidepool/controls.hpp"
#include "tidepool/schema.hpp"

namespace tidepool {
namespace {

constexpr const char* kStockMovement = "stock.movement";
constexpr const char* kStockShooting = "stock.shooting";

void each_setting(MovementRule& rule, auto visit) {
  visit("speed", rule.speed);
  visit("x", rule.x);
  visit("y", rule.y);
  visit("aim", rule.aim);
  visit("jump", rule.jump);
  visit("gravity", rule.gravity);
  visit("jump_height", rule.jump_height);
  visit("step_height", rule.step_height);
  visit("max_slope", rule.max_slope);
}

void each_setting(ShootingRule& rule, auto visit) {
  visit("projectile", rule.projectile);
  visit("fire", rule.fire);
  visit("cooldown", rule.cooldown);
  visit("spread", rule.spread);
  visit("socket", rule.socket);
  visit("ammo", rule.ammo);
  visit("reload", rule.reload);
  visit("compensate", rule.compensate);
}

template <class T>
using SettingOf = std::conditional_t<std::is_arithmetic_v<T>, double, std::string>;

StepDesc::Settings settings_of(auto rule) {
  StepDesc::Settings settings;
  each_setting(rule,
               [&]<class T>(const char* name, const T& value) { settings[name] = static_cast<SettingOf<T>>(value); });
  return settings;
}

template <class Rule>
std::optional<Rule> rule_of(const Manifest& manifest, const char* step_name) {
  const auto step = std::ranges::find(manifest.steps, step_name, &StepDesc::name);
  if (step == manifest.steps.end()) return {};
  Rule rule{.input = step->input};
  each_setting(rule, [&]<class T>(const char* name, T& value) {
    const auto setting = step->settings.find(name);
    if (setting == step->settings.end()) return;
    if (const auto* given = std::get_if<SettingOf<T>>(&setting->second)) value = static_cast<T>(*given);
  });
  return rule;
}

}  // namespace

StepDesc step_of(const MovementRule& rule) {
  return {.name = kStockMovement, .input = rule.input, .settings = settings_of(rule)};
}

StepDesc step_of(const ShootingRule& rule) {
  StepDesc step{.name = kStockShooting,
                .input = rule.input,
                .activates = {rule.projectile},
                .moves = false,
                .compensate = rule.compensate,
                .settings = settings_of(rule)};
  if (!rule.ammo.empty()) step.fields.push_back(rule.ammo);
  return step;
}

std::optional<MovementRule> movement_rule(const Manifest& manifest) {
  return rule_of<MovementRule>(manifest, kStockMovement);
}
std::optional<ShootingRule> shooting_rule(const Manifest& manifest) {
  return rule_of<ShootingRule>(manifest, kStockShooting);
}

void detail::migrate_controls(proto::Controls::Reader in, Manifest& manifest) {
  const std::string input = to_std(in.getInput());
  manifest.alive_field = to_std(in.getHealth());
  if (in.getCustom()) {
    manifest.steps.push_back({.name = kMovementStep,
                              .input = input,
                              .fields = read_list(in.getFields(), StepDesc::kMaxFields, to_std),
                              .activates = read_list(in.getPools(), StepDesc::kMaxPools, to_std)});
  }
  if (const auto rule = in.getMovement(); in.hasMovement()) {
    manifest.steps.push_back(step_of(MovementRule{rule.getSpeed(), input, to_std(rule.getX()), to_std(rule.getY()),
                                                  to_std(rule.getAim()), to_std(rule.getJump()), rule.getGravity(),
                                                  rule.getJumpHeight(), rule.getStepHeight(), rule.getMaxSlope()}));
  }
  if (const auto rule = in.getShooting(); in.hasShooting()) {
    manifest.steps.push_back(step_of(ShootingRule{to_std(rule.getProjectile()), input, to_std(rule.getFire()),
                                                  rule.getCooldown(), rule.getSpread(), to_std(rule.getSocket()),
                                                  to_std(rule.getAmmo()), rule.getReload(), rule.getCompensate()}));
    manifest.projectiles.push_back({to_std(rule.getProjectile()), rule.getSpeed(), rule.getRadius(), rule.getGravity(),
                                    read_list(rule.getHits(), limits::kMaxPools, to_std),
                                    to_std(rule.getMuzzleEffect())});
  }
}

}  // namespace tidepool
