#include "common/init/definitions.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "common/base/wording.hpp"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {
namespace {

Result<void> check_init_name(const std::string& what, std::string_view name) {
  if (!name.empty() && name.size() <= limits::kMaxNameLength && is_utf8(name)) return {};
  return Error{ErrorCode::bad_declaration, what + " is named " + quote(name) + ", expected 1 to " +
                                               number(limits::kMaxNameLength) + " bytes of UTF-8"};
}

}  // namespace

InitRank FeatureDefinition::after(InitRank rank) const {
  const auto next = std::ranges::upper_bound(ranks, rank);
  return next != ranks.end() ? *next : 0;
}

Result<void> InitDefinitions::set_chain(std::vector<std::string> states) {
  if (fixed_) {
    return Error{ErrorCode::bad_declaration,
                 "the chain of init states is in use: set it before any feature or listener"};
  }
  if (states.empty() || states.size() > InitStates::kMaxStates) {
    return Error{ErrorCode::bad_declaration, "the chain has " + std::to_string(states.size()) +
                                                 " init states, expected 1 to " + number(InitStates::kMaxStates)};
  }
  for (const std::string& state : states) {
    if (auto named = check_init_name("an init state", state); !named) return named;
    if (std::ranges::count(states, state) > 1) {
      return Error{ErrorCode::bad_declaration, "init state " + quote(state) + " is in the chain twice"};
    }
  }
  chain_ = std::move(states);
  return {};
}

InitRank InitDefinitions::rank_of(std::string_view state) const {
  const auto found = std::ranges::find(chain_, state);
  return found != chain_.end() ? static_cast<InitRank>(found - chain_.begin() + 1) : 0;
}

std::string_view InitDefinitions::name_of(InitRank rank) const {
  if (rank == 0) return {};
  return chain_[rank - 1U];
}

std::string InitDefinitions::unknown(std::string_view state) const {
  const WordList names(chain_.begin(), chain_.end());
  return "init state " + quote(state) + " is not in the chain" + suggestion(state, names) + ", expected " +
         either(names);
}

Result<FeatureId> InitDefinitions::define(FeatureDesc feature) {
  if (auto named = check_init_name("a feature", feature.name); !named) return named.error();
  if (features_.size() >= InitStates::kMaxDefinitions) {
    return Error{ErrorCode::limit_reached, number(InitStates::kMaxDefinitions) +
                                               " features are already defined: define each once, and add it by its id"};
  }
  std::vector<InitRank> ranks;
  for (const std::string& state : feature.chain.empty() ? chain_ : feature.chain) {
    const InitRank rank = rank_of(state);
    if (rank == 0) return Error{ErrorCode::bad_declaration, "feature " + quote(feature.name) + ": " + unknown(state)};
    if (!ranks.empty() && rank <= ranks.back()) {
      return Error{ErrorCode::bad_declaration, "feature " + quote(feature.name) + " has " + quote(state) + " after " +
                                                   quote(name_of(ranks.back())) +
                                                   ", expected its states once each, in the chain's order"};
    }
    ranks.push_back(rank);
  }
  fix_chain();
  features_.push_back({std::move(feature), std::move(ranks)});
  return static_cast<FeatureId>(features_.size());
}

const FeatureDefinition* InitDefinitions::find(FeatureId id) const {
  const auto place = static_cast<std::size_t>(id);
  return place >= 1 && place <= features_.size() ? &features_[place - 1] : nullptr;
}

}  // namespace tidepool::detail
