// Holds the fields and transforms in one client's mirror to the model.
#pragma once

#include "tools/soak/audit/audit_context.hpp"

namespace tidepool::testing {

class StateAuditor {
 public:
  explicit StateAuditor(AuditContext& context) : context_(context) {}

  void check_change(const Event& event);
  /// Of an actor that is being removed, before its stay ends.
  void check_last_state(const Event& event);
  /// Everything in the mirror, each as of the tick that it is confirmed through. With `equality`, all of it must be
  /// as of the model's last tick, and a difference is a violation of that check.
  void check_mirror(std::optional<SoakCheck> equality);

 private:
  /// What a life is held to.
  struct Moment {
    Tick tick = 0;
    std::optional<SoakCheck> equality{};
    bool active = true;

    [[nodiscard]] SoakCheck check() const { return equality.value_or(SoakCheck::precision); }
    [[nodiscard]] std::string complaint() const { return "it differs as of tick " + std::to_string(tick); }
  };

  template <class View>
  void check_listed(const View& view, std::optional<SoakCheck> equality);
  void check_actor(const ActorView& actor, Stay& stay, const Moment& moment);
  void check_transform(const ActorView& actor, const Biography& entity, const Moment& moment) const;
  void check_world(std::optional<SoakCheck> equality);
  [[nodiscard]] bool waits(const Moment& moment) const {
    return !moment.equality && moment.tick > context_.told_through;
  }
  /// The client's values are in `values_`.
  void check_told(Stay& stay);
  void check_fields(const Biography& entity, const Moment& moment) const;
  void check_value(const Biography& entity, const FieldDesc& field, const Value& mirrored, const Value& truth,
                   const Moment& moment) const;
  template <class Truth>
  void check_shown(const Biography& entity, const FieldDesc& field, const Value& mirrored, const Truth& truth_at,
                   const Moment& moment) const;
  void check_secret(const Biography& entity, std::size_t index, const Moment& moment) const;

  AuditContext& context_;
  Values values_;
};

}  // namespace tidepool::testing
