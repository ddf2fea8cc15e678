// Checks one client's mirror against the model, for the guarantees of docs/promises.md.
#pragma once

#include "tools/soak/audit/event_auditor.hpp"
#include "tools/soak/audit/lifecycle_auditor.hpp"
#include "tools/soak/audit/list_auditor.hpp"
#include "tools/soak/audit/play_auditor.hpp"
#include "tools/soak/audit/state_auditor.hpp"

namespace tidepool::testing {

/// Each actor's public state in the first mirror that converged. The other mirrors must have the same bits.
using ConvergedStates = std::map<ActorId, Values>;

/// Runs the lifecycle, state, list, event and prediction auditors of one client.
class Auditor {
 public:
  /// All that it refers to must outlive it.
  Auditor(const Model& model, const std::deque<SentEvent>& sent, const Client& client, Findings& findings,
          const AuditOptions& options)
      : context_{model, client, findings, options},
        events_(context_, sent),
        manifest_number_(model.manifest().number) {}
  Auditor(const Auditor&) = delete;
  Auditor& operator=(const Auditor&) = delete;

  /// Call it after each tick that the model records, whether or not the client polls.
  void note_tick();
  /// Call it after each poll. It checks every event, and with `sweep` also compares the whole mirror.
  void check_poll(bool sweep = true);
  /// Call it once the link is good, the game is still and traffic has stopped. It can be called again later.
  void check_converged(ConvergedStates& converged_states);
  /// Allows the client to fall behind the budget and the limits on history and short-lived entities from here on.
  void allow_lag() { context_.options.keeps_up = context_.options.perfect_link = false; }

 private:
  /// After its poll `at` one of the server's ticks, the client was complete `through` another.
  struct Completeness {
    Tick at = 0, through = 0;
  };

  bool find_own_player();
  void check_event(const Event& event);
  void check_mirror(std::optional<SoakCheck> equality);
  void note_completeness();
  [[nodiscard]] bool must_be_current() const;
  void compare_bits(const ActorView& actor, ConvergedStates& converged_states) const;

  AuditContext context_;
  LifecycleAuditor entities_{context_};
  StateAuditor states_{context_};
  ListAuditor lists_{context_};
  PlayAuditor play_{context_};
  EventAuditor events_;
  std::uint32_t manifest_number_;
  std::deque<Completeness> completeness_;
  std::uint64_t bytes_received_ = 0;
  Tick polled_tick_ = 0;
  bool unswept_ = false;  ///< Something has arrived since the whole mirror was last compared.
};

}  // namespace tidepool::testing
