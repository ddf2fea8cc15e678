// Error messages for mistakes in a game's trees and spawners.
#pragma once

#include <string>
#include <string_view>

#include "common/base/wording.hpp"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {

/// Makes an error that starts with `origin`, the place in a file, or else with `owner`, such as `tree "Grunt"`.
Error fault_at(const std::string& origin, const std::string& owner, const std::string& message);

/// Returns `unknown noun "given" (did you mean "known"?), expected` followed by the known names.
std::string unknown_name(std::string_view noun, std::string_view given, const WordList& known);
/// Formats a point as in a game file, to the centimetre.
std::string point_text(Vec3 point);
std::string unknown_pool(std::string_view given, const Manifest& manifest);

}  // namespace tidepool::detail
