#include "server/config/level_section.hpp"
#include "server/config/report_json.hpp"

namespace tidepool::detail {

NavigationConfig read_navigation(const Setting& /*section*/) { return {}; }
Json describe_navigation(const NavigationConfig& /*navigation*/) { return {}; }

}  // namespace tidepool::detail
