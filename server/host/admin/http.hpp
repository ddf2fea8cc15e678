// The admin interface's errors.
#pragma once

#include "server/http/message.hpp"

namespace tidepool::detail {

/// With `{"error": message}`.
HttpResponse http_error(int status, const std::string& message);

}  // namespace tidepool::detail
