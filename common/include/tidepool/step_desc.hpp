// A pawn's predicted steps, as the manifest describes them to clients. The server fills these in.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

namespace tidepool {

/// One step, from `Schema::step` or from a stock rule. `StepOptions` explains the members.
struct StepDesc {
  static constexpr std::size_t kMaxSteps = 8;
  static constexpr std::size_t kMaxFields = 16;  ///< Of all steps together.
  static constexpr std::size_t kMaxPools = 32;
  static constexpr std::size_t kMaxLayers = 63;
  static constexpr std::size_t kMaxSettings = 32;
  using Settings = std::map<std::string, std::variant<double, std::string>>;

  std::string name{};
  std::string input{};
  std::vector<std::string> fields{};
  std::vector<std::string> activates{};
  std::vector<std::string> hits{};
  bool moves = true;
  bool while_dead = false;
  bool compensate = true;
  Settings settings{};  ///< Only the module that supplies the step reads them.
  bool operator==(const StepDesc&) const = default;
};

/// How the projectiles of a pool that a step activates fly. `ProjectileConfig` explains the members.
struct ProjectileDesc {
  std::string pool{};
  float speed = 0;
  float radius = 0;
  float gravity = 0;
  std::vector<std::string> hits{};
  std::string muzzle_effect{};
  bool operator==(const ProjectileDesc&) const = default;
};

}  // namespace tidepool
