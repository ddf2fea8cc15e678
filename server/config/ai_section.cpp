#include "server/config/ai_section.hpp"

#include "server/config/report_json.hpp"

namespace tidepool::detail {

void read_ai(const Setting& /*document*/, GameConfig& /*game*/) {}
void describe_ai(const GameConfig& /*game*/, Json& /*report*/) {}

}  // namespace tidepool::detail
