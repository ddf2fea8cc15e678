// The handlers of admin routes, called once access has been checked. Each runs on a thread of the HTTP service.
#pragma once

#include "server/config/report_json.hpp"
#include "server/host/admin/context.hpp"
#include "server/host/admin/http.hpp"

namespace tidepool::detail {

HttpResponse http_json(const Json& json, int status = 200);
/// The answer of a server that is not ticking. If it has stopped for good, `stopped` has the reason.
HttpResponse not_ticking(AdminContext& context);
/// The answer for an id that names nothing. `what` says which id, and what is wrong with it.
inline HttpResponse stale_id(const std::string& what) {
  return http_error(404, what + ", or the id is from another run of the server");
}

inline constexpr const char* kMetricsType = "text/plain; version=0.0.4; charset=utf-8";

/// A handler throws it, on its own thread, for a request that is invalid.
struct BadCall {
  std::string message;
  int status = 400;
};

// In report_routes.cpp.
HttpResponse get_health(AdminContext& context, const HttpRequest& request);
HttpResponse get_readiness(AdminContext& context, const HttpRequest& request);
HttpResponse get_metrics(AdminContext& context, const HttpRequest& request);
HttpResponse get_status(AdminContext& context, const HttpRequest& request);
HttpResponse get_pools(AdminContext& context, const HttpRequest& request);
HttpResponse get_advice(AdminContext& context, const HttpRequest& request);
HttpResponse get_clients(AdminContext& context, const HttpRequest& request);
HttpResponse get_schema(AdminContext& context, const HttpRequest& request);
HttpResponse get_level(AdminContext& context, const HttpRequest& request);

// In actor_routes.cpp.
HttpResponse get_actors(AdminContext& context, const HttpRequest& request);
HttpResponse get_actor(AdminContext& context, const HttpRequest& request);

// In command_routes.cpp.
HttpResponse post_spawn(AdminContext& context, const HttpRequest& request);
HttpResponse post_kick(AdminContext& context, const HttpRequest& request);
HttpResponse post_reload(AdminContext& context, const HttpRequest& request);
HttpResponse post_drain(AdminContext& context, const HttpRequest& request);

// In host_routes.cpp. These are given the context of a host of many matches.
HttpResponse get_host_status(AdminContext& context, const HttpRequest& request);
HttpResponse get_host_metrics(AdminContext& context, const HttpRequest& request);
HttpResponse post_start_match(AdminContext& context, const HttpRequest& request);
HttpResponse post_end_match(AdminContext& context, const HttpRequest& request);
HttpResponse post_host_reload(AdminContext& context, const HttpRequest& request);
HttpResponse post_host_drain(AdminContext& context, const HttpRequest& request);

}  // namespace tidepool::detail
