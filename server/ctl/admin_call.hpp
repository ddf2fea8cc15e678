// One call of a server's admin interface.
#pragma once

#include "server/ctl/command.hpp"

namespace tidepool::ctl {

/// `own`, and then those that say where the server is.
std::vector<Parameter> with_server(std::vector<Parameter> own);

/// For a query or a path.
std::string url_escaped(const std::string& text);

/// A GET, or a POST if there is a `body`. Prints the answer, with JSON laid out for reading. Any status but 200 is an
/// error that gives the server's reason.
Result<void> call_and_print(const Values& values, const std::string& path, const std::string& body = {});

}  // namespace tidepool::ctl
