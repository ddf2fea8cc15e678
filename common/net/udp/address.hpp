// IPv4 addresses, to and from HOST:PORT.
#pragma once

#include <enet/enet.h>

#include <string>
#include <string_view>

#include "tidepool/result.hpp"

namespace tidepool::detail {

/// Blocks if the host is a name.
Result<ENetAddress> resolve_address(std::string_view text);
std::string format_address(const ENetAddress& address);

}  // namespace tidepool::detail
