// Holds what one client draws and predicts to what its headers promise.
#pragma once

#include "tools/soak/audit/audit_context.hpp"

namespace tidepool::testing {

class PlayAuditor {
 public:
  explicit PlayAuditor(AuditContext& context) : context_(context) {}

  void check_event(const Event& event);
  void end_poll();
  /// Once the game is still and no input is sent, every actor is drawn where the server has it.
  void check_at_rest() const;

 private:
  void report(const Biography* entity, const std::string& what) const {
    context_.report(entity, {SoakCheck::play, what});
  }

  AuditContext& context_;
  std::set<PredictionId> predicted_;  ///< Those that have not ended.
};

}  // namespace tidepool::testing
