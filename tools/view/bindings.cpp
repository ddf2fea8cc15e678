#include "tools/view/bindings.hpp"

#include "tidepool/controls.hpp"

#include <algorithm>

#include "tools/view/camera.hpp"

namespace tidepool::view {
namespace {

bool feeds_a_step(const Manifest& manifest, const InputBinding& binding) {
  return std::ranges::count(manifest.steps, binding.input.name, &StepDesc::input) > 0;
}

/// Assigns each role to at most one member, across all inputs.
class RoleDealer {
 public:
  explicit RoleDealer(const Manifest& manifest) {
    for (const InputDesc& input : manifest.inputs) {
      bindings.push_back({input, std::vector(input.members.size(), Role::none)});
    }
    // Those that step the pawn have first pick.
    std::ranges::stable_partition(bindings, [&](const auto& each) { return feeds_a_step(manifest, each); });
  }

  void by_rule(Role role, const std::string& input, const std::string& name) {
    give(role, [&](const InputDesc& of, const FieldDesc& member) { return of.name == input && member.name == name; });
  }

  void by_name(Role role, FieldType type, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      give(role, [&](const InputDesc& /*of*/, const FieldDesc& member) {
        return member.type == type && member.name == name;
      });
    }
  }

  void by_type(Role role, FieldType type) {
    give(role, [&](const InputDesc& /*of*/, const FieldDesc& member) { return member.type == type; });
  }

  void deal_spare_keys() {
    std::size_t next = 0;
    for (InputBinding& binding : bindings) {
      binding.first_spare = next;
      for (std::size_t i = 0; i < binding.roles.size() && next < kSpareKeys; ++i) {
        if (binding.roles[i] != Role::none || binding.input.members[i].type != FieldType::boolean) continue;
        binding.roles[i] = Role::spare;
        ++next;
      }
    }
  }

  [[nodiscard]] bool dealt(Role role) const { return std::ranges::count(dealt_, role) > 0; }

  std::vector<InputBinding> bindings;

 private:
  void give(Role role, auto fits) {
    if (dealt(role)) return;
    for (InputBinding& binding : bindings) {
      for (std::size_t i = 0; i < binding.roles.size(); ++i) {
        if (binding.roles[i] != Role::none || !fits(binding.input, binding.input.members[i])) continue;
        binding.roles[i] = role;
        dealt_.push_back(role);
        return;
      }
    }
  }

  std::vector<Role> dealt_;
};

/// Maps an axis to the member's own range, which differs from game to game.
Value axis_value(const FieldDesc& member, float fraction) {
  if (member.type == FieldType::angle) return fraction;
  const double kept = std::clamp<double>(fraction, member.min, member.max);
  if (member.type == FieldType::integer) return std::int64_t{std::llround(kept)};
  return static_cast<float>(kept);
}

Vec3 vector_value(const FieldDesc& member, Vec3 given) {
  const auto axis = [&](float fraction) { return std::get<float>(axis_value(member, fraction)); };
  return {axis(given.x), axis(given.y), axis(given.z)};
}

Value role_value(Role role, const FieldDesc& member, const PlayerIntent& intent) {
  switch (role) {
    case Role::walk_x:
      return axis_value(member, intent.walk.x);
    case Role::walk_y:
      return axis_value(member, intent.walk.y);
    case Role::walk:
      return vector_value(member, intent.walk);
    case Role::aim:
      return axis_value(member, intent.aim);
    case Role::aim_way:
      return vector_value(member, heading(intent.aim));
    case Role::target:
      return vector_value(member, intent.target);
    case Role::fire:
      return intent.fire;
    case Role::jump:
      return intent.jump;
    default:
      return resting_value(member);
  }
}

std::string hint_of(Role role, const std::string& member, std::size_t& spare) {
  if (role == Role::walk_x || role == Role::walk_y || role == Role::walk) return "WASD walk";
  if (role == Role::aim || role == Role::aim_way || role == Role::target) return "mouse aim";
  if (role == Role::fire) return "click " + member;
  if (role == Role::jump) return "space " + member;
  return role == Role::spare ? std::to_string(++spare) + " " + member : "";
}

}  // namespace

std::vector<Value> InputBinding::values(const PlayerIntent& intent) const {
  std::vector<Value> all;
  all.reserve(roles.size());
  std::size_t key = first_spare;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    all.push_back(roles[i] == Role::spare ? intent.spare.test(key++) : role_value(roles[i], input.members[i], intent));
  }
  return all;
}

std::vector<InputBinding> bind_inputs(const Manifest& manifest) {
  RoleDealer dealer(manifest);
  if (const auto rule = movement_rule(manifest)) {
    dealer.by_rule(Role::walk_x, rule->input, rule->x);
    dealer.by_rule(Role::walk_y, rule->input, rule->y);
    dealer.by_rule(Role::aim, rule->input, rule->aim);
    dealer.by_rule(Role::jump, rule->input, rule->jump);
  }
  if (const auto rule = shooting_rule(manifest)) dealer.by_rule(Role::fire, rule->input, rule->fire);

  for (const FieldType type : {FieldType::real, FieldType::integer}) {
    dealer.by_name(Role::walk_x, type, {"x", "move_x", "dx", "right", "strafe"});
    dealer.by_name(Role::walk_y, type, {"y", "move_y", "dy", "up", "forward"});
  }
  dealer.by_name(Role::walk, FieldType::vector, {"move", "walk", "direction"});
  for (const FieldType type : {FieldType::angle, FieldType::real})
    dealer.by_name(Role::aim, type, {"aim", "yaw", "facing"});
  dealer.by_name(Role::aim_way, FieldType::vector, {"aim", "look"});
  dealer.by_name(Role::target, FieldType::vector, {"target", "cursor"});
  dealer.by_name(Role::fire, FieldType::boolean, {"fire", "shoot", "attack"});
  dealer.by_name(Role::jump, FieldType::boolean, {"jump"});

  if (!dealer.dealt(Role::walk) && !dealer.dealt(Role::walk_x) && !dealer.dealt(Role::walk_y)) {
    dealer.by_type(Role::walk_x, FieldType::real);
    dealer.by_type(Role::walk_y, FieldType::real);
  }
  dealer.by_type(Role::aim, FieldType::angle);
  dealer.by_type(Role::fire, FieldType::boolean);
  dealer.deal_spare_keys();

  std::erase_if(dealer.bindings, [&](const InputBinding& binding) {
    return !feeds_a_step(manifest, binding) &&
           std::ranges::all_of(binding.roles, [](Role role) { return role == Role::none; });
  });
  return std::move(dealer.bindings);
}

std::vector<std::string> key_hints(std::span<const InputBinding> bindings) {
  std::vector<std::string> hints;
  std::size_t spare = 0;
  for (const InputBinding& binding : bindings) {
    for (std::size_t i = 0; i < binding.roles.size(); ++i) {
      std::string hint = hint_of(binding.roles[i], binding.input.members[i].name, spare);
      if (!hint.empty() && std::ranges::count(hints, hint) == 0) hints.push_back(std::move(hint));
    }
  }
  return hints;
}

Value resting_value(const FieldDesc& member) {
  if (!std::holds_alternative<std::monostate>(member.initial)) return member.initial;
  const double least = std::max(member.min, std::min(0.0, member.max));
  const auto real = static_cast<float>(least);
  switch (member.type) {
    case FieldType::boolean:
      return false;
    case FieldType::integer:
      return static_cast<std::int64_t>(least);
    case FieldType::id:
      return std::uint64_t{0};
    case FieldType::real:
      return real;
    case FieldType::angle:
      return 0.0F;
    case FieldType::vector:
      return Vec3{real, real, real};
    case FieldType::enumeration:
    case FieldType::timestamp:
      return std::int64_t{0};
    case FieldType::tags:
      return TagSet();
    case FieldType::string:
    case FieldType::bytes:
      return std::string();
    case FieldType::actor:
      return ActorId();
    case FieldType::player:
      return PlayerId();
  }
  return {};
}

}  // namespace tidepool::view
