// `[trees.NAME]`. Only the form is checked here: which leaves there are is known once the rules are.
#pragma once

#include "server/config/setting.hpp"
#include "tidepool/ai_config.hpp"

namespace tidepool::detail {

std::vector<TreeDesc> read_tree_section(const Setting& section);

}  // namespace tidepool::detail
