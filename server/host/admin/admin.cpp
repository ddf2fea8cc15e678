#include "server/host/admin/admin.hpp"

#include <thread>

#include "common/net/crypto/admin_token.hpp"
#include "server/host/admin/access.hpp"
#include "server/host/admin/page.hpp"
#include "server/host/admin/routes.hpp"
#include "server/http/run_token.hpp"
#include "server/http/service.hpp"

namespace tidepool::detail {
namespace {

constexpr const char* kDefaultAdminAddress = "127.0.0.1:7780";

enum class Access : std::uint8_t {
  health,  ///< A GET for anyone, whose answer waits for nothing.
  page,    ///< Like `health`, and it holds no data, so it is also served while the server starts.
  read,    ///< A GET with the token.
  change,  ///< A POST with the token.
};

struct AdminRoute {
  std::string_view path;  ///< One that ends in `*` takes anything there.
  Access access;
  HttpResponse (*answer)(AdminContext&, const HttpRequest&);  ///< Null if it is only for a host of many matches.
  HttpResponse (*answer_for_host)(AdminContext&, const HttpRequest&) = nullptr;  ///< If the call names no match.

  [[nodiscard]] bool takes(std::string_view given) const {
    return path.ends_with('*') ? given.starts_with(path.substr(0, path.size() - 1)) : given == path;
  }
};

constexpr std::array kAdminRoutes{
    AdminRoute{"/", Access::page,
               [](AdminContext& /*context*/, const HttpRequest& /*request*/) { return dashboard_page(); }},
    AdminRoute{"/healthz", Access::health, get_health},
    AdminRoute{"/readyz", Access::health, get_readiness},
    AdminRoute{"/metrics", Access::read, get_metrics, get_host_metrics},
    AdminRoute{"/api/v1/status", Access::read, get_status, get_host_status},
    AdminRoute{"/api/v1/pools", Access::read, get_pools},
    AdminRoute{"/api/v1/advice.csv", Access::read, get_advice},
    AdminRoute{"/api/v1/clients", Access::read, get_clients},
    AdminRoute{"/api/v1/schema", Access::read, get_schema},
    AdminRoute{"/api/v1/level", Access::read, get_level},
    AdminRoute{"/api/v1/actors", Access::read, get_actors},
    AdminRoute{"/api/v1/actors/*", Access::read, get_actor},
    AdminRoute{"/api/v1/spawn", Access::change, post_spawn},
    AdminRoute{"/api/v1/kick", Access::change, post_kick},
    AdminRoute{"/api/v1/reload", Access::change, post_reload, post_host_reload},
    AdminRoute{"/api/v1/drain", Access::change, post_drain, post_host_drain},
    AdminRoute{"/api/v1/matches", Access::read, nullptr, get_host_status},
    AdminRoute{"/api/v1/matches/start", Access::change, nullptr, post_start_match},
    AdminRoute{"/api/v1/matches/end", Access::change, nullptr, post_end_match},
};

const AdminRoute* find_route(const HttpRequest& request) {
  const auto route = std::ranges::find_if(kAdminRoutes, [&](const AdminRoute& one) { return one.takes(request.path); });
  return route != kAdminRoutes.end() ? &*route : nullptr;
}

std::optional<HttpResponse> refusal_of_method(const AdminRoute& route, const HttpRequest& request) {
  const bool changes = route.access == Access::change;
  if (changes ? request.method == "POST" : request.method == "GET" || request.method == "HEAD") return {};
  HttpResponse refusal = http_error(405, quote(request.path) + (changes ? " takes POST" : " takes GET"));
  refusal.headers["Allow"] = changes ? "POST" : "GET, HEAD";
  return refusal;
}

}  // namespace

struct Admin::State {
  /// Answers public routes and every refusal with no worker, so strangers cannot hold one and health never waits.
  std::optional<HttpResponse> answer_at_once(const HttpRequest& request) {
    const AdminRoute* route = find_route(request);
    const bool open = route != nullptr && (route->access == Access::health || route->access == Access::page);
    if (auto refusal = open ? std::nullopt : refusal_of(request, token)) return refusal;
    if (route == nullptr) return http_error(404, "there is no " + quote(request.path));
    if (auto refusal = refusal_of_method(*route, request)) return refusal;
    if (!started && route->access == Access::health) return {{503, "starting\n", "text/plain; charset=utf-8"}};
    if (open) return route->answer(context, request);
    if (!started) return http_error(503, "the server is starting");
    return {};
  }

  HttpResponse answer(const AdminRoute& route, HttpRequest request) {
    const auto name = request.query.extract("match");
    if (context.host == nullptr) {
      if (!name && route.answer != nullptr) return route.answer(context, request);
      return http_error(404, "this server runs one game; start it with --matches to host many");
    }
    if (!name || route.answer == nullptr) {
      if (route.answer_for_host != nullptr) return route.answer_for_host(context, request);
      return http_error(400, "this server hosts many matches: name one with ?match=NAME, or tidepool-ctl's --match");
    }
    for (const auto& match : context.host->matches()) {
      if (match->name == name.mapped()) return route.answer(*match, request);
    }
    return http_error(404, "there is no match " + quote(name.mapped()));
  }

  HttpResponse answer_on_worker(const HttpRequest& request) {
    try {
      return answer(*find_route(request), request);
    } catch (const BadCall& wrong) {
      return http_error(wrong.status, wrong.message);
    }
  }

  void log_link(bool show_token) const {
    const Log& log = context.log;
    if (made_token && show_token) {
      log.reveal(LogLevel::info, "admin at " + RunToken{*address, token}.link());
      return;
    }
    log.write(LogLevel::info, "admin at http://" + address->text() + "/");
    if (token_file)
      log.write(LogLevel::info, "for a link that signs in, run: tidepool-ctl dashboard --admin " + address->text());
  }

  AdminContext context;
  bool made_token;
  std::string token;
  std::atomic<bool> started = false;
  std::optional<HostPort> address{};
  std::string trouble{};  ///< A warning. It is logged in `start`, so that a game that cannot load logs only why.
  HttpService service{{[this](const HttpRequest& request) { return answer_at_once(request); },
                       [this](const HttpRequest& request) { return answer_on_worker(request); }}};
  /// It comes after the service, so that it is removed before another program can take the port.
  std::unique_ptr<RunTokenFile> token_file{};
};

Admin::Admin(const Log& log, const Reloader& reloader, std::string token)
    : state_(new State{{log, reloader}, token.empty(), token.empty() ? make_admin_token() : std::move(token)}) {}

Admin::~Admin() {
  state_->context.tasks.close();
  std::this_thread::sleep_for(state_->context.serve_until - steady_now());
}

AdminContext& Admin::context() { return state_->context; }

Result<void> Admin::listen(const std::optional<FlagValue>& address) {
  const std::string given = address ? address->text : kDefaultAdminAddress;
  if (given == "off") return {};
  const std::optional<HostPort> wanted = HostPort::parse(given);
  if (!wanted)
    return address->blame({ErrorCode::invalid_argument, quote(given) + " is no address, expected HOST:PORT or off"});
  const auto bound = state_->service.listen(*wanted);
  if (!bound && address) return address->blame(bound.error());
  if (!bound) {
    state_->trouble = "there is no admin interface: " + bound.error().message + "; give --admin another port";
    return {};
  }
  state_->address = bound->dialable();
  if (!state_->made_token) return {};
  if (auto file = RunTokenFile::create(*bound, state_->token)) {
    state_->token_file = std::move(*file);
  } else {
    state_->trouble = "tidepool-ctl will not find this run's admin token: " + file.error().message +
                      "; give --admin-token-file, or set TMPDIR to a folder of your own";
  }
  return {};
}

void Admin::start(bool show_token) {
  state_->context.tasks.open();
  state_->started = true;
  if (state_->address) state_->log_link(show_token);
  if (!state_->trouble.empty()) state_->context.log.write(LogLevel::warning, state_->trouble);
}

void Admin::remove_token_file() { state_->token_file.reset(); }

}  // namespace tidepool::detail
