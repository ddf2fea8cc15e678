#include "server/config/level_section.hpp"

#include "server/config/report_json.hpp"

namespace tidepool::detail {

void read_levels(const Setting& /*section*/, const FileReader& /*read*/, GameConfig& /*game*/) {}
void describe_levels(const GameConfig& /*game*/, Json& /*report*/) {}

}  // namespace tidepool::detail
