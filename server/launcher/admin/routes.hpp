// What answers each admin call, once it has been let in. Each runs on a thread of the HTTP service.
#pragma once

#include "server/config/report_json.hpp"
#include "server/launcher/admin/admin.hpp"
#include "server/launcher/admin/http.hpp"
#include "server/launcher/admin/snapshot.hpp"

namespace tidepool::detail {

/// What all calls share.
struct Desk : AdminHost {
  Errands errands{};
  std::atomic<bool> draining = false;
  std::mutex reloading{};  ///< So that older files never overtake newer ones.
  std::mutex mutex{};      ///< For `last`.
  Snapshot last{};         ///< What /metrics says when ticks have stopped.
};

HttpResponse http_json(const Json& json, int status = 200);
HttpResponse not_ticking();

/// Thrown by a route for a call that is wrong in itself, on the route's own thread. It is answered with 400.
struct BadCall {
  std::string message;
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
