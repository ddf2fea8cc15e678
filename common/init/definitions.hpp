// The chain of init states, and the features that have been defined over it.
#pragma once

#include <deque>
#include <optional>

#include "tidepool/init_states.hpp"

namespace tidepool::detail {

/// A state's position in the chain, counted from one. Zero means that no state has been reached.
using InitRank = std::uint8_t;

struct FeatureDefinition : FeatureDesc {
  std::vector<InitRank> ranks{};  ///< The states that this feature goes through, in rising order. It is never empty.

  /// The feature's next state, or zero at the end of its chain.
  [[nodiscard]] InitRank after(InitRank rank) const;
};

class InitDefinitions {
 public:
  Result<void> set_chain(std::vector<std::string> states);
  [[nodiscard]] const std::vector<std::string>& chain() const { return chain_; }
  /// Forbids later changes to the chain. Call it before a rank is stored anywhere else.
  void fix_chain() { fixed_ = true; }

  /// Returns zero if the state is not in the chain.
  [[nodiscard]] InitRank rank_of(std::string_view state) const;
  [[nodiscard]] std::string_view name_of(InitRank rank) const;
  /// The error message for a state that is not in the chain.
  [[nodiscard]] std::string unknown(std::string_view state) const;

  Result<FeatureId> define(FeatureDesc feature);
  /// Returns null for an unknown id. A definition keeps its address.
  [[nodiscard]] const FeatureDefinition* find(FeatureId id) const;

 private:
  std::vector<std::string> chain_{std::string(kSpawned), std::string(kDataAvailable), std::string(kDataInitialized),
                                  std::string(kGameplayReady)};
  std::deque<FeatureDefinition> features_;
  bool fixed_ = false;
};

}  // namespace tidepool::detail
