// One call of a server's admin interface.
#pragma once

#include "tools/ctl/command.hpp"

namespace tidepool::ctl {

Parameter admin_address();
/// Returns `own`, followed by the parameters that say where the server is.
std::vector<Parameter> with_server(std::vector<Parameter> own);

/// The link has the token that this user's server made for its run.
Result<void> print_dashboard_link(const Values& values);

/// A GET, or a POST if there is a `body`. Returns the answer as printable text, with JSON laid out for reading. Any
/// status but 200 is an error that gives the server's reason.
Result<std::string> call_server(const Values& values, const std::string& path, const std::string& body = {});
Result<void> call_and_print(const Values& values, const std::string& path, const std::string& body = {});

}  // namespace tidepool::ctl
