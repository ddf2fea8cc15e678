#include "server/host/admin/routes.hpp"

namespace tidepool::detail {

HttpResponse http_json(const Json& json, int status) {
  return {status, json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"};
}

HttpResponse http_error(int status, const std::string& message) {
  return http_json({{"error", hide_secrets(message)}}, status);
}

HttpResponse not_ticking(AdminContext& context) {
  const std::scoped_lock lock(context.mutex);
  if (context.stop_reason.empty()) return http_error(503, "the server is not ticking");
  return http_json({{"error", "the server is not ticking: " + context.stop_reason}, {"stopped", context.stop_reason}},
                   503);
}

}  // namespace tidepool::detail
