// Holds one client's mirror to the promises, against the model.
#pragma once

#include <set>

#include "tests/soak/model.hpp"
#include "tidepool/client.hpp"

namespace tidepool::testing {

struct AuditCounts {
  std::uint64_t states_compared = 0;
  std::uint64_t short_lives = 0;  ///< Activated and removed in one poll.
  std::uint64_t secrets_seen = 0;
  std::uint64_t references_resolved = 0;
  std::uint64_t items = 0;
  std::uint64_t secret_items = 0;
  std::uint64_t events = 0;
  std::uint64_t one_shots = 0;
  std::map<Cause, std::uint64_t> removals{};
};

class Auditor {
 public:
  /// `keeps_up` says that neither the budget nor the limits on history and short lives will ever hold news back from
  /// this client. Then every stay in view must be reported exactly once, with the true cause of its end.
  Auditor(const Model& model, const Client& client, bool keeps_up, AuditCounts& counts)
      : model_(model), client_(client), keeps_up_(keeps_up), counts_(counts) {}

  /// Call it after each poll.
  void check_poll();
  /// Call it once the link is good, the game is still and traffic has stopped.
  void check_converged();

  /// Each names the tick, the actor, and both values.
  [[nodiscard]] const std::vector<std::string>& violations() const { return violations_; }

 private:
  struct Stay {
    Tick since = 0;
    std::map<std::string, Value> told{};  ///< Each field's value, as the events have told it.
  };

  void check_activate(const Event& event);
  void check_change(const Event& event);
  void check_remove(const Event& event);
  void check_state(const ActorView& actor, const Biography& life, bool converged);
  void check_field(const ActorView& actor, const Biography& life, std::size_t index, bool converged);
  void check_reference(const ActorView& actor, const std::string& name, ActorId mirrored, ActorId truth);
  void check_complete_through(Tick tick);
  [[nodiscard]] bool sees(const Snapshot& snapshot, Sight at_least) const;
  void violation(ActorId id, const std::string& what);

  const Model& model_;
  const Client& client_;
  bool keeps_up_;
  AuditCounts& counts_;
  Tick joined_ = 0;  ///< The client's tick when it was first complete.
  std::map<ActorId, Stay> stays_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, ActorId> last_in_slot_;
  std::set<ActorId> ever_active_, over_, new_in_poll_;
  std::vector<std::string> violations_;
};

}  // namespace tidepool::testing
