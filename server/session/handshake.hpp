// What a client must have in common with the server before the rules hear of it.
#pragma once

#include "common/protocol/control.hpp"

namespace tidepool::detail {

/// Why the client cannot join, naming what each side has; or nothing.
std::optional<Disconnect> check_version(const Hello& hello);
std::optional<Disconnect> check_hello(const Hello& hello, const Manifest& manifest);

}  // namespace tidepool::detail
