// Who may make an admin call. docs/admin.md gives the rule and its reasons.
#pragma once

#include <optional>

#include "server/host/admin/http.hpp"

namespace tidepool::detail {

/// Returns nothing if the request has the token. Its address does not count: a proxy's requests come from loopback.
std::optional<HttpResponse> refusal_of(const HttpRequest& request, const std::string& token);

}  // namespace tidepool::detail
