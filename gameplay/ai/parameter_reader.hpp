// Gives a leaf the parameters of its node, and records the first mistake in them.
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

  /// Marks the name as known, and returns its value. Null if the node does not give it.
  const TreeValue* ask(std::string_view name);
  void refuse(std::string_view name, const std::string& message);
  /// Records the error `<name> is <value>, expected <expected>`, and returns false.
  bool refuse_value(std::string_view name, const TreeValue& value, const std::string& expected);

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
