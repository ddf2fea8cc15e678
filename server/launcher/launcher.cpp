#include "tidepool/launcher.hpp"

#include <csignal>
#include <iostream>

#include "common/base/text.hpp"
#include "server/config/check_report.hpp"
#include "server/launcher/game_setup.hpp"
#include "server/launcher/main_loop.hpp"
#include "tidepool/enet_transport.hpp"

namespace tidepool {
namespace detail {
namespace {

/// What the kernel charges for a small datagram, times the few that a player may send while one tick runs late.
constexpr std::size_t kReceiveBytesPerPlayer = 2048;

std::string name_of_program(int argc, const char* const* argv, const LauncherOptions& options) {
  if (!options.program.empty()) return options.program;
  const std::string path = argc > 0 ? argv[0] : "server";
  return path.substr(path.rfind('/') + 1);
}

Result<void> print(const std::string& text) {
  if (std::cout << text << std::flush) return {};
  return Error{ErrorCode::not_connected, "cannot write to standard output"};
}

void describe_game(const GameConfig& game, const Log& log) {
  const Manifest& manifest = game.manifest;
  log.write(LogLevel::info, "game " + quote(manifest.game) + ": pools " + std::to_string(manifest.pools.size()) +
                                ", tick rate " + std::to_string(manifest.tick_rate) + ", max players " +
                                std::to_string(game.settings.max_players) + ", seed " +
                                std::to_string(game.settings.seed));
  for (const PoolDesc& pool : manifest.pools) {
    log.write(LogLevel::debug, "pool " + quote(pool.name) + ": size " + std::to_string(pool.size) + ", max " +
                                   std::to_string(pool.max_slots()));
  }
}

void warn_of_small_buffer(std::size_t granted, std::uint32_t players, const Log& log) {
  if (granted >= std::min(kUdpBufferBytes, players * kReceiveBytesPerPlayer)) return;
  log.write(LogLevel::warning, "the kernel granted a receive buffer of " + std::to_string(granted) +
                                   " bytes, so inputs from " + std::to_string(players) +
                                   " players may be lost; raise net.core.rmem_max to " +
                                   std::to_string(kUdpBufferBytes));
}

Result<void> serve(GameSetup& setup, const Flags& flags, const Log& log) {
  MainLoop loop(flags, log);
  auto listener = listen_udp(flags.listen, transport_options(setup.game.settings));
  if (!listener) return Error{listener.error().code, flags.listen_source + ": " + listener.error().message};
  describe_game(setup.resolved, log);
  warn_of_small_buffer(listener->receive_buffer_bytes, setup.game.settings.max_players, log);

  auto server = Server::create(std::move(setup.game), *setup.rules, std::move(listener->transport),
                               {.log = [&](std::string_view line) { log.write(LogLevel::info, line); }});
  if (!server) return server.error();
  const std::string host = flags.listen.substr(0, flags.listen.find(':'));
  log.write(LogLevel::info, "listening on " + host + ":" + std::to_string(listener->port));
  loop.run(*server);
  return {};
}

}  // namespace
}  // namespace detail

int run_server(int argc, const char* const* argv, const LauncherOptions& options) {
  // The match goes on when whatever was reading the log has gone.
  std::signal(SIGPIPE, SIG_IGN);
  const std::string program = detail::name_of_program(argc, argv, options);
  const auto give_up = [&](int code, const Error& error) {
    std::cerr << program + ": " + detail::printable(error.message) + "\n";
    return code;
  };
  const auto finish = [&](const Result<void>& outcome) {
    if (outcome) return 0;
    return give_up(outcome.error().code == ErrorCode::invalid_argument ? 2 : 1, outcome.error());
  };

  const auto flags = detail::read_flags(argc, argv, program);
  if (!flags) return give_up(2, flags.error());
  if (!flags->answer.empty()) return finish(detail::print(flags->answer));

  auto setup = detail::set_up_game(*flags, options);
  if (!setup) return give_up(2, setup.error());
  const detail::Log log(flags->log_level);
  for (const std::string& warning : setup->game.warnings) log.write(detail::LogLevel::warning, warning);
  if (flags->check) return finish(detail::print(detail::check_report(setup->resolved) + "\n"));
  return finish(detail::serve(*setup, *flags, log));
}

}  // namespace tidepool
