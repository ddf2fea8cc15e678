// The chain of states, and the features that have been defined over it.
#pragma once

#include <deque>
#include <optional>

#include "tidepool/init_states.hpp"

namespace tidepool::detail {

/// A state's place in the chain, from one. Zero is none.
using InitRank = std::uint8_t;

struct FeatureDefinition : FeatureDesc {
  std::vector<InitRank> ranks{};  ///< Of its own chain: rising, and never empty.

  /// Zero at the end of its chain.
  [[nodiscard]] InitRank after(InitRank rank) const;
};

class InitDefinitions {
 public:
  Result<void> set_chain(std::vector<std::string> states);
  [[nodiscard]] const std::vector<std::string>& chain() const { return chain_; }
  /// From now on ranks are held elsewhere, so the chain may not change.
  void fix_chain() { fixed_ = true; }

  /// Zero if it is not in the chain.
  [[nodiscard]] InitRank rank_of(std::string_view state) const;
  [[nodiscard]] std::string_view name_of(InitRank rank) const;
  /// The message for a state that is not in the chain.
  [[nodiscard]] std::string unknown(std::string_view state) const;

  Result<FeatureId> define(FeatureDesc feature);
  /// Null if there is none. A definition never moves.
  [[nodiscard]] const FeatureDefinition* find(FeatureId id) const;

 private:
  std::vector<std::string> chain_{std::string(kSpawned), std::string(kDataAvailable), std::string(kDataInitialized),
                                  std::string(kGameplayReady)};
  std::deque<FeatureDefinition> features_;
  bool fixed_ = false;
};

}  // namespace tidepool::detail
