// The bearer token of a server's admin interface.
#pragma once

#include "tidepool/result.hpp"

namespace tidepool::detail {

/// Makes a new token from the system's random numbers.
std::string make_admin_token();
/// Reads such a token, or any other line of 16 to 512 visible ASCII characters. Fails with `bad_file`, and the error
/// holds none of the text.
Result<std::string> load_admin_token(const std::string& path);
/// Compares in constant time.
bool same_admin_token(std::string_view one, std::string_view other);

}  // namespace tidepool::detail
