// Checks one client's smoothed transforms and predicted activations against what the SDK's headers promise.
#pragma once

#include "tools/soak/audit/audit_context.hpp"

namespace tidepool::testing {

class PlayAuditor {
 public:
  explicit PlayAuditor(AuditContext& context) : context_(context) {}

  void check_event(const Event& event);
  void end_poll();
  /// Checks that every actor is drawn where the server has it. The game must be still, with no input being sent.
  void check_at_rest() const;

 private:
  void report(const EntityHistory* entity, const std::string& what) const {
    context_.report(entity, {SoakCheck::play, what});
  }

  AuditContext& context_;
  std::set<PredictionId> predicted_;  ///< The predictions that have not ended.
};

}  // namespace tidepool::testing
