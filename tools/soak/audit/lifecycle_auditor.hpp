// Holds the comings and goings of one client's actors and players to the model.
#pragma once

#include "tools/soak/audit/audit_context.hpp"

namespace tidepool::testing {

class LifecycleAuditor {
 public:
  explicit LifecycleAuditor(AuditContext& context) : context_(context) {}

  /// Call it after each tick that the model records.
  void note_tick();
  void begin_poll();
  /// Each begins or ends a stay in the docket.
  void check_arrival(const Event& event, const Biography& entity);
  void check_departure(const Event& event, const Biography& entity);
  /// No ghost and no gap, in a mirror that has all the news of that tick.
  void check_complete_through(Tick tick);
  /// Every life that ended in view before that tick has been reported.
  void check_told_before(Tick tick);
  /// How many effects have expired that the client may have heard of.
  [[nodiscard]] std::size_t spent_effects() const { return spent_effects_; }

 private:
  struct Slot {
    ActorId last{};     ///< To be activated.
    bool over = false;  ///< Its end has been reported.
  };

  Slot& slot_of(ActorId id) { return slots_[id.bits() >> ActorId::kGenerationBits]; }
  void check_end(const Event& event, const Biography& entity);
  void check_held(const Biography& entity, Tick tick, Tick newest) const;
  void check_absent(const Biography& entity, Tick tick, Tick newest);
  void report(const Biography& entity, const std::string& what) const {
    context_.report(&entity, {SoakCheck::lifecycle, what});
  }

  AuditContext& context_;
  Tick complete_ = 0;  ///< As of the last poll.
  Tick behind_history_at_ = 0;
  Tick joined_ = 0;  ///< The client's tick when it was first complete.
  std::size_t spent_effects_ = 0;
  std::unordered_map<std::uint64_t, Slot> slots_;
  ActorId last_arrival_;     ///< In this poll.
  std::deque<Entity> owed_;  ///< Ended in view, oldest first.
};

}  // namespace tidepool::testing
