// Lists, inputs and events as a game file declares them.
#pragma once

#include "server/config/setting.hpp"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {

/// The `lists` of a pool, of players or of the world, which alone has no owner.
std::vector<ListDesc> read_lists(const Setting& section, const Manifest& manifest, bool has_owner = true);
std::vector<InputDesc> read_inputs(const Setting& section, const Manifest& manifest);
std::vector<EventDesc> read_events(const Setting& section, const Manifest& manifest);

}  // namespace tidepool::detail
