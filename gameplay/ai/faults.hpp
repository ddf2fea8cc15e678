// How a game's trees and spawners are refused.
#pragma once

#include <string>
#include <string_view>

#include "common/base/wording.hpp"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {

/// Where a declaration is: in a file if it has an origin, else in what `owner` describes, such as `tree "Grunt"`.
Error fault_at(const std::string& origin, const std::string& owner, const std::string& message);

/// `unknown noun "given" (did you mean "known"?), expected` and what there is.
std::string unknown_name(std::string_view noun, std::string_view given, const WordList& known);
/// As a game file has it, to the centimetre.
std::string point_text(Vec3 point);
std::string unknown_pool(std::string_view given, const Manifest& manifest);

}  // namespace tidepool::detail
