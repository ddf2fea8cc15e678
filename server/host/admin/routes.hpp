// What answers each admin call, once it has been let in. Each runs on a thread of the HTTP service.
#pragma once

#include "server/config/report_json.hpp"
#include "server/host/admin/admin.hpp"
#include "server/host/admin/http.hpp"
#include "server/host/admin/run_id.hpp"
#include "server/host/admin/snapshot.hpp"

namespace tidepool::detail {

/// What all calls share.
struct Desk : AdminHost {
  TickTaskQueue errands{};
  RunId run{};
  std::atomic<bool> draining = false;
  std::mutex reloading{};         ///< So that older files never overtake newer ones.
  std::mutex mutex{};             ///< For all that follows.
  Snapshot last{};                ///< What /metrics says when ticks have stopped.
  std::optional<Time> watched{};  ///< When the status was last given.
  std::string stop_reason{};
};

HttpResponse http_json(const Json& json, int status = 200);
/// With the reason as `stopped`, if it will never tick again.
HttpResponse not_ticking(Desk& desk);
/// For an id that names nothing. `what` says which, and what is the matter with it.
inline HttpResponse stale_id(const std::string& what) {
  return http_error(404, what + ", or the id is from another run of the server");
}

/// Thrown by a route for a call that is wrong in itself, on the route's own thread.
struct BadCall {
  std::string message;
  int status = 400;
};

// In report_routes.cpp.
HttpResponse get_health(Desk& desk, const HttpRequest& request);
HttpResponse get_readiness(Desk& desk, const HttpRequest& request);
HttpResponse get_metrics(Desk& desk, const HttpRequest& request);
HttpResponse get_status(Desk& desk, const HttpRequest& request);
HttpResponse get_pools(Desk& desk, const HttpRequest& request);
HttpResponse get_advice(Desk& desk, const HttpRequest& request);
HttpResponse get_clients(Desk& desk, const HttpRequest& request);
HttpResponse get_level(Desk& desk, const HttpRequest& request);

// In actor_routes.cpp.
HttpResponse get_actors(Desk& desk, const HttpRequest& request);
HttpResponse get_actor(Desk& desk, const HttpRequest& request);

// In command_routes.cpp.
HttpResponse post_spawn(Desk& desk, const HttpRequest& request);
HttpResponse post_kick(Desk& desk, const HttpRequest& request);
HttpResponse post_reload(Desk& desk, const HttpRequest& request);
HttpResponse post_drain(Desk& desk, const HttpRequest& request);

}  // namespace tidepool::detail
