// Sockets, character parts and body rules as a game file declares them.
#pragma once

#include "server/config/setting.hpp"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {

std::vector<SocketDesc> read_sockets(const Setting& section);
/// `[parts]`. Their tags join the game's.
void read_part_classes(const Setting& section, Manifest& manifest);
/// `[body]`, once every tag is known.
void read_body_rules(const Setting& section, Manifest& manifest);

}  // namespace tidepool::detail
