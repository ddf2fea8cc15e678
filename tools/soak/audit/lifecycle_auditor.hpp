// Checks the activations and removals of one client's actors and players against the model.
#pragma once

#include "tools/soak/audit/audit_context.hpp"

namespace tidepool::testing {

class LifecycleAuditor {
 public:
  explicit LifecycleAuditor(AuditContext& context) : context_(context) {}

  /// Call it after each tick that the model records.
  void note_tick();
  void begin_poll();
  /// These add the entity to `AuditContext::in_mirror`, and remove it.
  void check_arrival(const Event& event, const EntityHistory& entity);
  void check_departure(const Event& event, const EntityHistory& entity);
  /// Checks that a mirror with every update of that tick has no ghost entity, and lacks none.
  void check_complete_through(Tick tick);
  /// Checks that every entity that was deactivated in view before that tick has been reported.
  void check_reported_before(Tick tick);
  /// How many effects have expired that the client may have heard of.
  [[nodiscard]] std::size_t spent_effects() const { return spent_effects_; }

 private:
  struct Slot {
    ActorId last{};     ///< The last entity that was activated in the slot.
    bool over = false;  ///< Its deactivation has been reported.
  };

  Slot& slot_of(ActorId id) { return slots_[id.bits() >> ActorId::kGenerationBits]; }
  void check_end(const Event& event, const EntityHistory& entity);
  void check_held(const EntityHistory& entity, Tick tick, Tick newest) const;
  void check_absent(const EntityHistory& entity, Tick tick, Tick newest);
  void report(const EntityHistory& entity, const std::string& what) const {
    context_.report(&entity, {SoakCheck::lifecycle, what});
  }

  AuditContext& context_;
  Tick complete_ = 0;  ///< The client's complete tick at the last poll.
  Tick behind_history_at_ = 0;
  Tick joined_ = 0;  ///< The client's tick when it was first complete.
  std::size_t spent_effects_ = 0;
  std::unordered_map<std::uint64_t, Slot> slots_;
  ActorId last_arrival_;        ///< The last entity that was activated in this poll.
  std::deque<EntityPtr> owed_;  ///< Deactivated in view and not yet checked, oldest first.
};

}  // namespace tidepool::testing
