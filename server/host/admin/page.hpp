// The dashboard: one page that has its style and its script inside it, and holds nothing of the game.
#pragma once

#include "server/host/admin/http.hpp"
#include "tidepool/result.hpp"

namespace tidepool::detail {

/// With a policy that lets it run that script alone, call this server alone, and be framed by nobody.
const HttpResponse& dashboard_page();

/// One of the files of dashboard/, which are built in.
Result<std::string> read_dashboard_file(const std::string& path);

}  // namespace tidepool::detail
