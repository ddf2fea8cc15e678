#include "tidepool/launcher.hpp"

#include <filesystem>
#include <iostream>

#include "common/base/print.hpp"
#include "common/base/text.hpp"
#include "common/net/crypto/admin_token.hpp"
#include "common/platform/system.hpp"
#include "server/config/check_report.hpp"
#include "server/host/game_setup.hpp"
#include "server/host/launcher/main_loop.hpp"
#include "server/host/launcher/ports.hpp"
#include "server/host/recording_file.hpp"

namespace tidepool {
namespace detail {
namespace {

/// What the kernel charges for a small datagram, times the few that a player may send while one tick runs late.
constexpr std::size_t kReceiveBytesPerPlayer = 2048;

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

Result<std::optional<RecordingFile>> begin_recording(const Flags& flags, const Log& log) {
  if (!flags.record) return std::optional<RecordingFile>();
  auto file = RecordingFile::create(flags.record->text);
  if (!file) return flags.record->blame(file.error());
  log.write(LogLevel::info, "recording to " + file->path());
  return std::optional(std::move(*file));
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
  const auto admin_token = load_admin_secret(flags, log);
  if (!admin_token) return admin_token.error();
  Result<GameSetup> loaded = Error{};  // It outlives the admin calls that read its levels.
  // Signals and health checks are served first, since levels can take long to build.
  Reloader reloader(flags, options, log);
  MainLoop loop(flags, log, reloader);
  Admin admin(log, reloader, *admin_token);
  if (auto opened = admin.listen(flags.admin); !opened) return opened;
  loop.start_up(admin, [&] { loaded = load_and_warn(flags, options, log); });
  if (!loaded) return loaded.error();
  GameSetup& setup = *loaded;

  const auto key = load_key(flags, log);
  if (!key) return key.error();
  auto listener = open_ports(setup.game.settings, flags, log);
  if (!listener) return listener.error();
  describe_game(setup.resolved, log);
  warn_of_small_buffer(listener->receive_buffer_bytes, setup.game.settings.max_players, log);
  // This comes last, so that a server that cannot start leaves no file in the way of the next.
  auto recording = begin_recording(flags, log);
  if (!recording) return recording.error();

  Agones agones(flags.agones, setup.game.settings.max_players, /*names_server=*/!flags.name, log);
  auto server = Server::create(std::move(setup.game), *setup.rules, std::move(listener->transport),
                               {.log = [&](std::string_view line) { log.write(LogLevel::info, line); },
                                .key = *key,
                                .stopwatch = steady_now,
                                .record = *recording ? (*recording)->sink() : nullptr,
                                .name = flags.name ? flags.name->text : "",
                                .require_named_tokens = flags.name || flags.agones.port,
                                .allow_anonymous = flags.allow_anonymous});
  if (!server) return server.error();
  // A file or a collector has other readers than the user who started the server.
  admin.start(setup.resolved.levels, flags.show_admin_token || log.is_terminal());
  log_ports(*listener, flags, log);
  const std::size_t unfinished = loop.run(*server, admin, agones);
  if (const Result<void> written = *recording ? (*recording)->finish() : Result<void>(); !written)
    log.write(LogLevel::error, "the recording is cut short: " + written.error().message);
  if (unfinished > 0) {
    log.write(LogLevel::error, std::to_string(unfinished) + " jobs did not finish within the stop_timeout of " +
                                   number(server->settings().stop_timeout) + " s, and are lost");
    // Their threads cannot be stopped, and still use the rules.
    admin.remove_token_file();
    log.flush(Log::kMostWaitForReader);
    std::_Exit(1);
  }
  loop.await_end(*server, agones);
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
