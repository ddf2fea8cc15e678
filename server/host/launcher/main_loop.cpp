#include "server/host/launcher/main_loop.hpp"

#include <thread>

namespace tidepool::detail {
namespace {

constexpr Time kStartUpGlance = std::chrono::milliseconds(10);
constexpr Time kHostGlance = std::chrono::milliseconds(50);

}  // namespace

void MainLoop::exit_now(int code) const {
  admin.remove_token_file();
  log.flush(Log::kMostWaitForReader);
  std::_Exit(code);
}

void MainLoop::start_up(const std::function<void()>& load) const {
  const std::jthread watcher([&](const std::stop_token& loaded) {
    while (!loaded.stop_requested()) {
      const std::optional<std::string> stopped = signals.wait_until(steady_now() + kStartUpGlance);
      if (!stopped) continue;
      log.write(LogLevel::info, "stopping: " + *stopped + " while it was starting");
      exit_now(0);
    }
  });
  load();
}

std::string MainLoop::repeat(const std::function<Time()>& deadline,
                             const std::function<std::optional<std::string>(Time)>& step) const {
  const Time end = flags.duration ? steady_now() + *flags.duration : Time::max();
  while (true) {
    if (auto stopped = signals.wait_until(std::min(deadline(), end))) return *stopped;
    const Time now = steady_now();
    if (now >= end) return "the server has run for its --duration";
    if (auto reason = step(now)) return *reason;
  }
}

void MainLoop::run(MatchRunner& match, Reloader& reloader, Agones& agones) const {
  Server& server = match.server();
  const auto tick = [&](Time now) {
    if (signals.take_hangup()) reloader.ask();
    if (auto drained = match.tick(now, agones.holds_match())) return drained;
    if (auto name = agones.take_name()) server.set_name(std::move(*name));
    return agones.after_tick(now, server.stats().clients, server.draining());
  };
  const bool stopped = match.stop(repeat([&] { return match.deadline(); }, tick));
  agones.leave();
  if (!stopped) exit_now(1);
  agones.await_end([&](Time until) {
    server.linger(steady_now());  // Tells latecomers why they cannot join.
    return signals.wait_until(until).has_value();
  });
}

void MainLoop::run(MatchHost& host, Agones& agones) const {
  AdminContext& context = admin.context();
  std::future<Result<void>> reloading;
  Time reported = steady_now();
  const auto watch = [&](Time now) {
    context.tasks.note_tick();
    const bool busy = reloading.valid() && reloading.wait_for(Time::zero()) != std::future_status::ready;
    if (!busy && signals.take_hangup()) reloading = std::async(std::launch::async, [&] { return host.reload(); });
    if (flags.status_interval > Time::zero() && now - reported >= flags.status_interval) {
      reported = now;
      log.write(LogLevel::info, host.status_line());
    }
    if (auto drained = host.update(now)) return drained;
    if (const auto name = agones.take_name()) host.set_server_name(*name);
    return agones.after_tick(now, static_cast<std::uint32_t>(host.matches().size()), context.draining);
  };
  const std::string reason = repeat([] { return steady_now() + kHostGlance; }, watch);
  log.write(LogLevel::info, "stopping: " + reason);
  context.stop(reason);
  const bool stopped = host.stop(reason);
  agones.leave();
  if (!stopped) exit_now(1);
  agones.await_end([&](Time until) { return signals.wait_until(until).has_value(); });
}

}  // namespace tidepool::detail
