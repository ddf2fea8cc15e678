// Validates declarations, whether they come from a game file, from C++ or from a received manifest.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tidepool/manifest.hpp"

namespace tidepool::detail {

/// What is wrong with a declaration. A loader that knows where `key` was written can point there.
struct DeclarationError {
  std::string key;      ///< The setting at fault, as `game.toml` spells it. Empty if it is the whole declaration.
  std::string message;  ///< Such as `max is 3, expected at least min (5)`.
};

std::optional<DeclarationError> check_name(std::string_view name);
std::optional<DeclarationError> check_tag(std::string_view tag);
std::optional<DeclarationError> check_field(const FieldDesc& field, const Manifest& manifest);
/// Everything about a pool but its fields.
std::optional<DeclarationError> check_pool(const PoolDesc& pool);
std::optional<DeclarationError> check_part_class(const PartClass& part, const Manifest& manifest);
/// A tag of a body rule, or their prefix, must match a declared tag that `prefix` lets through.
std::optional<DeclarationError> check_body_tag(const std::string& tag, const std::string& prefix,
                                               const Manifest& manifest);
/// Tick rate, bounds, precisions and view radius.
std::optional<DeclarationError> check_space(const Manifest& manifest);

/// All of the above, and counts, sizes and repeated names. Fails with `bad_declaration`.
Result<void> validate(const Manifest& manifest);

}  // namespace tidepool::detail
