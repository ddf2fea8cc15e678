// The admin routes of a process that hosts many matches. None waits for a match's tick.
#include "server/host/admin/call_body.hpp"
#include "tidepool/version.hpp"

namespace tidepool::detail {
namespace {

std::vector<MatchMetrics> figures_of(const MatchDirectory& host) {
  std::vector<MatchMetrics> all;
  for (const auto& match : host.matches()) {
    const std::scoped_lock lock(match->mutex);
    all.push_back({match->name, match->last, match->tasks.silence()});
  }
  return all;
}

}  // namespace

HttpResponse get_host_status(AdminContext& context, const HttpRequest& /*request*/) {
  if (context.tasks.closed()) return not_ticking(context);
  Json matches = Json::array();
  for (const auto& [name, now, silence] : figures_of(*context.host)) {
    matches.push_back({{"name", name},
                       {"level", now.level},
                       {"clients", now.server.clients},
                       {"uptime", to_seconds(now.uptime)},
                       {"late_ticks", now.late_ticks},
                       {"stuck", silence >= TickTaskQueue::kStuckAfter},
                       {"draining", now.draining}});
  }
  return http_json({{"version", version()},
                    {"run", context.run.json()},
                    {"draining", context.draining.load()},
                    {"capacity", context.host->capacity()},
                    {"matches", std::move(matches)}});
}

HttpResponse get_host_metrics(AdminContext& context, const HttpRequest& /*request*/) {
  return {200, metrics_text(figures_of(*context.host), context.host->capacity()), kMetricsType};
}

HttpResponse post_start_match(AdminContext& context, const HttpRequest& request) {
  const auto name = CallBody(context, request, {"name"}).get<std::string>(text_shape("name"));
  if (const auto started = context.host->start(name); !started)
    return http_error(started.error().code == ErrorCode::invalid_argument ? 400 : 409, started.error().message);
  log_call(context, request, "started match " + quote(name));
  return http_json({{"name", name}});
}

HttpResponse post_end_match(AdminContext& context, const HttpRequest& request) {
  const CallBody body(context, request, {"name", "reason"});
  const auto name = body.get<std::string>(text_shape("name"));
  if (!context.host->end(name, body.get<std::string>(text_shape("reason"), "an operator has ended the match")))
    return http_error(404, "there is no match " + quote(name));
  log_call(context, request, "ended match " + quote(name));
  return http_json({{"name", name}});
}

HttpResponse post_host_reload(AdminContext& context, const HttpRequest& request) {
  const CallBody body(context, request, {});
  log_call(context, request, "asked for a reload");
  const Result<void> loaded = context.host->reload();
  return loaded ? http_json({{"matches", context.host->matches().size()}}) : http_error(422, loaded.error().message);
}

HttpResponse post_host_drain(AdminContext& context, const HttpRequest& request) {
  const DrainRequest drain(context, request);
  log_call(context, request, drain.words());
  context.draining = drain.drains;
  context.host->drain(drain.drains, drain.until);
  return http_json({{"draining", drain.drains}, {"matches", context.host->matches().size()}});
}

}  // namespace tidepool::detail
