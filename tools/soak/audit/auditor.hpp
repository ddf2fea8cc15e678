// Holds one client's mirror to the promises, against the model.
#pragma once

#include "tools/soak/audit/event_auditor.hpp"
#include "tools/soak/audit/lifecycle_auditor.hpp"
#include "tools/soak/audit/list_auditor.hpp"
#include "tools/soak/audit/play_auditor.hpp"
#include "tools/soak/audit/state_auditor.hpp"

namespace tidepool::testing {

/// What the mirrors that have converged hold of each actor's public state.
using Agreement = std::map<ActorId, Values>;

class Auditor {
 public:
  /// All must outlive it.
  Auditor(const Model& model, const std::deque<SentEvent>& sent, const Client& client, Findings& findings,
          const AuditTerms& terms)
      : context_{model, client, findings, terms}, events_(context_, sent), manifest_number_(model.manifest().number) {}
  Auditor(const Auditor&) = delete;
  Auditor& operator=(const Auditor&) = delete;

  /// Call it after each tick that the model records, whether or not the client polls.
  void note_tick();
  /// Call it after each poll. It checks every event; with `sweep`, the whole mirror too.
  void check_poll(bool sweep = true);
  /// Call it once the link is good, the game is still and traffic has stopped. It can be called again later.
  void check_converged(Agreement& agreement);
  /// From now on the client may fall behind the limits of budget, history and short lives.
  void excuse() { context_.terms.keeps_up = context_.terms.witness = false; }

 private:
  bool meet_player();
  void check_event(const Event& event);
  void check_mirror(std::optional<SoakCheck> equality);
  [[nodiscard]] bool must_be_current() const;
  void compare_bits(const ActorView& actor, Agreement& agreement) const;

  AuditContext context_;
  LifecycleAuditor entities_{context_};
  StateAuditor states_{context_};
  ListAuditor lists_{context_};
  PlayAuditor play_{context_};
  EventAuditor events_;
  std::uint32_t manifest_number_;
  std::uint64_t bytes_received_ = 0;
  Tick polled_tick_ = 0;
  bool unswept_ = false;  ///< Something has come since the last sweep.
};

}  // namespace tidepool::testing
