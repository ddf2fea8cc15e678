target_sources(tidepool_server PRIVATE
  access.cpp
  actor_routes.cpp
  admin.cpp
  advice.cpp
  command_routes.cpp
  tick_task_queue.cpp
  host_routes.cpp
  http.cpp
  metrics.cpp
  page.cpp
  report_routes.cpp
  snapshot.cpp)
tidepool_embed(tidepool_server FUNCTION tidepool::detail::read_dashboard_file HEADER server/host/admin/page.hpp
  FILES dashboard/index.html dashboard/style.css dashboard/calls.js dashboard/charts.js dashboard/map.js
    dashboard/panels.js dashboard/commands.js dashboard/matches.js dashboard/main.js)
