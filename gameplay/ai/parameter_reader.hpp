// The parameters of one node, as they are asked for, and the first thing that is wrong with them.
#pragma once

#include "tidepool/game_config.hpp"
#include "tidepool/leaves.hpp"

namespace tidepool::detail {

class ParameterReader {
 public:
  /// `owner` describes the tree, for messages.
  ParameterReader(const TreeNode& node, const GameConfig& game, std::string owner)
      : node_(node), game_(game), owner_(std::move(owner)) {}

  [[nodiscard]] const GameConfig& game() const { return game_; }

  /// Declares it. Null if the node does not give it.
  const TreeValue* ask(std::string_view name);
  void refuse(std::string_view name, const std::string& message);
  /// `name is value, expected right`. Gives false.
  bool refuse_value(std::string_view name, const TreeValue& value, const std::string& right);

  /// Fails with the first refusal, or for a parameter that nobody asked for or that is given twice.
  Result<void> finish() const;

 private:
  [[nodiscard]] const TreeParameter* find(std::string_view name) const;

  const TreeNode& node_;
  const GameConfig& game_;
  std::string owner_;
  std::vector<std::string> asked_;
  std::optional<Error> refusal_;
};

}  // namespace tidepool::detail
