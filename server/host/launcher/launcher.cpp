#include "tidepool/launcher.hpp"

#include <filesystem>
#include <iostream>

#include "common/base/print.hpp"
#include "common/base/text.hpp"
#include "common/base/ticks.hpp"
#include "common/net/crypto/admin_token.hpp"
#include "common/platform/system.hpp"
#include "server/config/check_report.hpp"
#include "server/host/game_setup.hpp"
#include "server/host/launcher/main_loop.hpp"
#include "server/host/launcher/ports.hpp"
#include "tidepool/network_thread.hpp"

namespace tidepool {
namespace detail {
namespace {

/// What the kernel charges for a small datagram, times the few that a player may send while one tick runs late.
constexpr std::size_t kReceiveBytesPerPlayer = 2048;
/// Up to here, system calls take under 2 ms of a tick, and a network thread would cost more CPU than it is worth.
constexpr std::uint32_t kPlayersOnOneThread = 128;

std::string name_of_program(int argc, const char* const* argv, const LauncherOptions& options) {
  if (!options.program.empty()) return options.program;
  return std::filesystem::path(argc > 0 ? argv[0] : "server").filename().string();
}

void describe_game(const GameConfig& game, const Log& log) {
  const Manifest& manifest = game.manifest;
  log.write(LogLevel::info, "game " + quote(manifest.game) + ": pools " + std::to_string(manifest.pools.size()) +
                                ", tick rate " + std::to_string(manifest.tick_rate) + ", max players " +
                                std::to_string(game.settings.max_players) +
                                (game.settings.seed ? ", seed " + std::to_string(*game.settings.seed) : ""));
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

void warn_if_public(const std::string& secret_file, const Log& log) {
  if (others_may_read(secret_file))
    log.write(LogLevel::warning, "every user of this machine may read " + secret_file + "; chmod it to 600");
}

Result<std::string> load_admin_secret(const Flags& flags, const Log& log) {
  if (!flags.admin_token_file) return std::string();
  auto token = load_admin_token(flags.admin_token_file->text);
  if (!token) return flags.admin_token_file->blame(token.error());
  warn_if_public(flags.admin_token_file->text, log);
  return token;
}

Result<std::optional<ServerKey>> load_key(const Flags& flags, const Log& log) {
  if (!flags.key_file) {
    if (flags.allow_anonymous)
      return Error{ErrorCode::invalid_argument, "--allow-anonymous needs --key-file; with no key, give --open"};
    if (flags.open) log.write(LogLevel::warning, "the server is open: anyone who can reach it can join");
    return std::optional<ServerKey>();
  }
  const auto key = ServerKey::load(flags.key_file->text);
  if (!key) return flags.key_file->blame(key.error());
  const std::string fingerprint = "; the key's fingerprint is " + key->fingerprint();
  if (flags.allow_anonymous) {
    log.write(LogLevel::warning, "anyone who can reach the server can join" + fingerprint);
  } else {
    log.write(LogLevel::info, "a token is needed to join (tidepool-ctl token --invite)" + fingerprint);
  }
  if (flags.open) log.write(LogLevel::warning, "--open does nothing, since the server has a key");
  warn_if_public(flags.key_file->text, log);
  return std::optional(*key);
}

Result<void> check_recording_folder(const Flags& flags) {
  std::error_code unknown;
  if (!flags.matches || !flags.record || std::filesystem::is_directory(path_of(flags.record->text), unknown)) return {};
  return flags.record->blame(
      {ErrorCode::invalid_argument, quote(flags.record->text) + " is no folder, and each of --matches needs a file"});
}

/// Whatever is wrong with a game is the fault of its files or its declarations.
Result<GameSetup> load_and_warn(const Flags& flags, const LauncherOptions& options, const Log& log) {
  auto setup = set_up_game(flags, options);
  if (!setup) return Error{ErrorCode::bad_file, setup.error().message};
  for (const std::string& warning : setup->resolved.warnings) log.write(LogLevel::warning, warning);
  return setup;
}

Result<void> report_on_game(const Flags& flags, const LauncherOptions& options, const Log& log) {
  const auto setup = load_and_warn(flags, options, log);
  return setup ? print(check_report(setup->resolved) + "\n") : setup.error();
}

Result<void> serve(const Flags& flags, const LauncherOptions& options, const Log& log) {
  if (auto sound = check_recording_folder(flags); !sound) return sound;
  const auto admin_token = load_admin_secret(flags, log);
  if (!admin_token) return admin_token.error();
  // These two outlive the admin calls that use them.
  Result<GameSetup> loaded = Error{};
  std::optional<MatchHost> host;
  // Signals and health checks are served first, since levels can take long to build.
  Signals signals;
  Reloader reloader(flags, options, log);
  Admin admin(log, reloader, *admin_token);
  if (auto opened = admin.listen(flags.admin); !opened) return opened;
  const MainLoop loop{flags, log, signals, admin};
  loop.start_up([&] { loaded = load_and_warn(flags, options, log); });
  if (!loaded) return loaded.error();
  const ServerSettings settings = loaded->game.settings;

  const auto key = load_key(flags, log);
  if (!key) return key.error();
  auto listener = open_ports(settings, flags, log);
  if (!listener) return listener.error();
  describe_game(loaded->resolved, log);
  warn_of_small_buffer(listener->receive_buffer_bytes, settings.max_players * flags.matches.value_or(1), log);
  Agones agones(flags.agones, flags.matches ? "matches" : "players", flags.matches.value_or(settings.max_players),
                /*names_server=*/!flags.name, log);
  ServerOptions server_options{.key = *key,
                               .name = flags.name ? flags.name->text : "",
                               .require_named_tokens = flags.name || flags.agones.port,
                               .allow_anonymous = flags.allow_anonymous};
  const auto announce = [&] {
    // A file or a collector has other readers than the user who started the server.
    admin.start(flags.show_admin_token || log.is_terminal());
    log_ports(*listener, flags, log);
  };
  std::unique_ptr<Transport> transport = std::move(listener->transport);

  if (flags.matches) {
    admin.context().host =
        &host.emplace(flags, options, log, std::move(*loaded), std::move(server_options), std::move(transport));
    announce();
    loop.run(*host, agones);
    return {};
  }
  const std::uint32_t threads = flags.threads.value_or(settings.max_players > kPlayersOnOneThread ? 2 : 1);
  if (threads > 1) transport = on_network_thread(std::move(transport), to_time(settings.timeout));
  server_options.packet_threads = std::max(threads, 2U) - 2;
  loaded->game.levels = loaded->resolved.levels;  // So that the server need not build them again.
  MatchRunner match(flags, reloader, admin.context());
  if (auto started = match.start(std::move(loaded->game), *loaded->rules, std::move(transport), server_options);
      !started)
    return started;
  admin.context().levels = loaded->resolved.levels;
  announce();
  loop.run(match, reloader, agones);
  return {};
}

}  // namespace
}  // namespace detail

int run_server(int argc, const char* const* argv, const LauncherOptions& options) {
  // The match goes on when whatever was reading the log has gone, or a recording outgrows its quota.
  detail::prepare_process();
  detail::share_one_heap_if_limited();
  const std::string program = detail::name_of_program(argc, argv, options);
  const auto flags = detail::read_flags(argc, argv, program);
  const detail::Log log(flags ? flags->log_level : detail::LogLevel::info,
                        flags ? flags->log_format : detail::LogFormat::text);
  // No match is running, so it may wait for the reader of its messages, as any program does.
  const auto finish = [&](const Result<void>& outcome) {
    const bool as_json = flags && flags->log_format == detail::LogFormat::json;
    if (!outcome && as_json) log.write(detail::LogLevel::error, outcome.error().message);
    log.flush(std::chrono::years(1));
    if (outcome) return 0;
    const auto& [code, message] = outcome.error();
    if (!as_json) std::cerr << program + ": " + detail::printable(hide_secrets(message)) + "\n";
    return code == ErrorCode::invalid_argument || code == ErrorCode::bad_file ? 2 : 1;
  };

  if (!flags) return finish(flags.error());
  if (!flags->answer.empty()) return finish(detail::print(flags->answer));
  if (flags->check) return finish(detail::report_on_game(*flags, options, log));
  const Result<void> served = detail::serve(*flags, options, log);
  return served ? 0 : finish(served);
}

}  // namespace tidepool
