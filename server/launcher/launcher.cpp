#include "tidepool/launcher.hpp"

#include <csignal>
#include <filesystem>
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

Result<std::optional<ServerKey>> load_key(const Flags& flags, const Log& log) {
  if (!flags.key_file) {
    if (flags.open) log.write(LogLevel::warning, "the server is open: anyone who can reach it can join");
    return std::optional<ServerKey>();
  }
  const auto key = ServerKey::load(*flags.key_file);
  if (!key) return Error{ErrorCode::invalid_argument, flags.key_file_source + ": " + key.error().message};
  log.write(LogLevel::info, "a token is needed to join; the key's fingerprint is " + key->fingerprint());
  if (flags.open) log.write(LogLevel::warning, "--open does nothing, since the server has a key");
  std::error_code unknown;
  const auto status = std::filesystem::status(*flags.key_file, unknown);
  if (is_regular_file(status) &&
      (status.permissions() & std::filesystem::perms::others_read) != std::filesystem::perms::none)
    log.write(LogLevel::warning, "every user of this machine may read " + *flags.key_file + "; chmod it to 600");
  return std::optional(*key);
}

Result<UdpListener> open_port(const ServerSettings& settings, const Flags& flags) {
  TransportOptions options = transport_options(settings);
  options.loopback_only = !flags.key_file && !flags.open;
  auto listener = listen_udp(flags.listen, options);
  if (listener) return listener;
  const std::string why = flags.listen_source + ": " + listener.error().message;
  if (listener.error().code != ErrorCode::refused) return Error{listener.error().code, why};
  return Error{ErrorCode::invalid_argument,
               why + "; give --key-file to admit only holders of a token, or --open to admit anyone"};
}

Result<void> serve(GameSetup& setup, const Flags& flags, const Log& log) {
  const auto key = load_key(flags, log);
  if (!key) return key.error();
  MainLoop loop(flags, log);
  auto listener = open_port(setup.game.settings, flags);
  if (!listener) return listener.error();
  describe_game(setup.resolved, log);
  warn_of_small_buffer(listener->receive_buffer_bytes, setup.game.settings.max_players, log);

  auto server = Server::create(std::move(setup.game), *setup.rules, std::move(listener->transport),
                               {.log = [&](std::string_view line) { log.write(LogLevel::info, line); }, .key = *key});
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
    std::cerr << program + ": " + detail::printable(hide_secrets(error.message)) + "\n";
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
