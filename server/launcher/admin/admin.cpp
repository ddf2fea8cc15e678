#include "server/launcher/admin/admin.hpp"

#include "server/launcher/admin/access.hpp"
#include "server/launcher/admin/http_service.hpp"
#include "server/launcher/admin/page.hpp"
#include "server/launcher/admin/routes.hpp"

namespace tidepool::detail {
namespace {

constexpr const char* kDefaultAdminAddress = "127.0.0.1:7780";

struct AdminRoute {
  std::string_view path;  ///< One that ends in `*` takes anything there.
  Access access;          ///< `change` is POST, and the others GET.
  HttpResponse (*answer)(Desk&, const HttpRequest&);

  [[nodiscard]] bool takes(std::string_view given) const {
    return path.ends_with('*') ? given.starts_with(path.substr(0, path.size() - 1)) : given == path;
  }
};

constexpr std::array kAdminRoutes{
    AdminRoute{"/", Access::page, [](Desk& /*desk*/, const HttpRequest& /*request*/) { return dashboard_page(); }},
    AdminRoute{"/healthz", Access::health, get_health},
    AdminRoute{"/readyz", Access::health, get_readiness},
    AdminRoute{"/metrics", Access::read, get_metrics},
    AdminRoute{"/api/v1/status", Access::read, get_status},
    AdminRoute{"/api/v1/pools", Access::read, get_pools},
    AdminRoute{"/api/v1/advice.csv", Access::read, get_advice},
    AdminRoute{"/api/v1/clients", Access::read, get_clients},
    AdminRoute{"/api/v1/level", Access::read, get_level},
    AdminRoute{"/api/v1/actors", Access::read, get_actors},
    AdminRoute{"/api/v1/actors/*", Access::read, get_actor},
    AdminRoute{"/api/v1/spawn", Access::change, post_spawn},
    AdminRoute{"/api/v1/kick", Access::change, post_kick},
    AdminRoute{"/api/v1/reload", Access::change, post_reload},
    AdminRoute{"/api/v1/drain", Access::change, post_drain},
};

/// A browser cannot bring a token to a page, so the refusal is the page too, which then asks for one.
HttpResponse with_page(HttpResponse refusal) {
  HttpResponse page = dashboard_page();
  page.status = refusal.status;
  page.headers.merge(refusal.headers);
  return page;
}

HttpResponse answer_call(Desk& desk, const std::string& token, const HttpRequest& request) {
  const auto route = std::ranges::find_if(kAdminRoutes, [&](const AdminRoute& one) { return one.takes(request.path); });
  const bool posts = request.method == "POST";
  Access access = route != kAdminRoutes.end() ? route->access : Access::read;
  if (posts) access = Access::change;
  if (auto refusal = refusal_of(request, access, token))
    return access == Access::page && refusal->status == 401 ? with_page(std::move(*refusal)) : *refusal;
  if (route == kAdminRoutes.end()) return http_error(404, "there is no " + quote(request.path));
  const bool changes = route->access == Access::change;
  if (changes ? !posts : request.method != "GET" && request.method != "HEAD") {
    HttpResponse refusal = http_error(405, quote(request.path) + (changes ? " takes POST" : " takes GET"));
    refusal.headers["Allow"] = changes ? "POST" : "GET, HEAD";
    return refusal;
  }
  try {
    return route->answer(desk, request);
  } catch (const BadCall& wrong) {
    return http_error(400, wrong.message);
  }
}

}  // namespace

struct Admin::State {
  Desk desk;
  std::string token;
  HttpService service{[this](const HttpRequest& request) { return answer_call(desk, token, request); }};
};

Admin::Admin(const AdminHost& host, std::string token) : state_(new State{{host}, std::move(token)}) {}

Admin::~Admin() { stop_serving(); }

Result<void> Admin::listen(const std::optional<Sourced>& address) {
  const std::string given = address ? address->text : kDefaultAdminAddress;
  if (given == "off") return {};
  const Log& log = state_->desk.log;
  const auto port = state_->service.listen(given);
  if (!port && address) return address->blame(port.error());
  if (!port) {
    log.write(LogLevel::warning,
              "there is no admin interface: " + port.error().message + "; give --admin another port");
    return {};
  }
  log.write(LogLevel::info, "admin at http://" + given.substr(0, given.rfind(':') + 1) + std::to_string(*port) + "/");
  if (state_->token.empty() && !is_loopback_host(given))
    log.write(LogLevel::warning, "with no --admin-token-file, other machines get only /healthz and /readyz");
  return {};
}

void Admin::after_tick(Running& running) {
  state_->desk.draining = running.server.draining();
  state_->desk.errands.serve(running);
}

void Admin::stop_serving() { state_->desk.errands.close(); }

}  // namespace tidepool::detail
