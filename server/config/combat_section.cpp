#include "server/config/combat_section.hpp"

#include "server/config/report_json.hpp"

namespace tidepool::detail {

void read_combat(const Setting& /*document*/, GameConfig& /*game*/) {}
void describe_combat(const GameConfig& /*game*/, Json& /*report*/) {}

}  // namespace tidepool::detail
