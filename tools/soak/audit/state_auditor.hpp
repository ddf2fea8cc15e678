// Checks the fields and transforms in one client's mirror against the model.
#pragma once

#include "tools/soak/audit/audit_context.hpp"

namespace tidepool::testing {

class StateAuditor {
 public:
  explicit StateAuditor(AuditContext& context) : context_(context) {}

  void check_change(const Event& event);
  /// Checks the last state of an actor that is being removed. Call it before the lifecycle auditor forgets the actor.
  void check_last_state(const Event& event);
  /// Checks each entity in the mirror at the tick that it is confirmed through. With `equality`, each must match the
  /// model's last tick, and a difference is a violation of that check.
  void check_mirror(std::optional<SoakCheck> equality);

 private:
  /// The tick that an entity is compared at, and how strictly.
  struct Expectation {
    Tick tick = 0;
    std::optional<SoakCheck> equality{};
    bool active = true;

    [[nodiscard]] SoakCheck check() const { return equality.value_or(SoakCheck::precision); }
    [[nodiscard]] std::string message() const { return "it differs as of tick " + std::to_string(tick); }
  };

  template <class View>
  void check_listed(const View& view, std::optional<SoakCheck> equality);
  void check_actor(const ActorView& actor, MirrorEntry& entry, const Expectation& expectation);
  void check_transform(const ActorView& actor, const EntityHistory& entity, const Expectation& expectation) const;
  void check_world(std::optional<SoakCheck> equality);
  [[nodiscard]] bool waits(const Expectation& expectation) const {
    return !expectation.equality && expectation.tick > context_.reported_through;
  }
  /// The client's values are in `values_`.
  void check_reported(MirrorEntry& entry);
  void check_fields(const EntityHistory& entity, const Expectation& expectation) const;
  void check_value(const EntityHistory& entity, const FieldDesc& field, const Value& mirrored, const Value& truth,
                   const Expectation& expectation) const;
  template <class Truth>
  void check_shown(const EntityHistory& entity, const FieldDesc& field, const Value& mirrored, const Truth& truth_at,
                   const Expectation& expectation) const;
  void check_owner_only(const EntityHistory& entity, std::size_t index, const Expectation& expectation) const;

  AuditContext& context_;
  Values values_;
};

}  // namespace tidepool::testing
