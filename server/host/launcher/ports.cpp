#include "server/host/launcher/ports.hpp"

#include <boost/algorithm/string.hpp>
#include <fstream>

#include "common/base/text.hpp"
#include "common/platform/system.hpp"
#include "server/host/game_setup.hpp"
#include "server/http/url.hpp"

namespace tidepool::detail {
namespace {

/// The files are held in memory, so that serving one never makes a tick wait for a disk.
constexpr std::uintmax_t kMostWebBytes = std::uintmax_t{256} << 20;

std::vector<std::string> comma_list(const std::optional<FlagValue>& flag) {
  std::vector<std::string> items;
  if (flag) boost::split(items, flag->text, [](char letter) { return letter == ','; });
  for (std::string& item : items) boost::trim(item);
  return items;
}

/// It leaves out links, and what starts with a dot, such as `.git` and `.env`.
Result<void> read_web_root(const std::filesystem::path& root, std::map<std::string, std::string>& files) try {
  // Otherwise a slip such as the game's own folder would publish its key.
  if (!is_regular_file(root / "index.html")) return Error{ErrorCode::bad_file, root.string() + " has no index.html"};
  std::uintmax_t total = 0;
  for (auto entry = std::filesystem::recursive_directory_iterator(root); entry != end(entry); ++entry) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden) entry.disable_recursion_pending();
    if (hidden || entry->is_symlink() || !entry->is_regular_file()) continue;
    total += entry->file_size();
    if (total > kMostWebBytes) return Error{ErrorCode::bad_file, root.string() + " has over 256 MiB of files"};
    std::ifstream file(entry->path(), std::ios::binary);
    if (!file) return Error{ErrorCode::bad_file, entry->path().string() + ": cannot read it"};
    files["/" + entry->path().lexically_relative(root).generic_string()].assign(std::istreambuf_iterator<char>(file),
                                                                                {});
  }
  return {};
} catch (const std::filesystem::filesystem_error& failure) {
  return Error{ErrorCode::bad_file, failure.path1().string() + ": " + failure.code().message()};
}

Result<WebListener> listen_for_browsers(const TransportOptions& options, const Flags& flags, const Log& log) {
  WebOptions web{comma_list(flags.web_origin), comma_list(flags.web_proxy)};
  web.on_refused_origin = [&log](const std::string& origin) {
    log.write(LogLevel::warning, "refused a page of " + quote(origin) + "; if it is yours, name it in --web-origin");
  };
  const auto page = program_folder().parent_path() / "share/tidepool/web";
  if (auto read = read_web_root(flags.web_root ? path_of(flags.web_root->text) : page, web.files); !read) {
    if (flags.web_root) return flags.web_root->blame(read.error());
    log.write(LogLevel::warning, "the web port has no play page, since " + read.error().message +
                                     "; ./dev package web builds it, and --web-root serves your own");
  }
  raise_file_limit();
  return listen_udp_and_websocket(flags.listen.text, flags.web->text, options, std::move(web));
}

Result<WebListener> listen_for_natives(const TransportOptions& options, const Flags& flags) {
  for (const auto& unused : {flags.web_root, flags.web_origin, flags.web_proxy}) {
    if (unused) return Error{ErrorCode::invalid_argument, unused->source + " needs --web"};
  }
  auto udp = listen_udp(flags.listen.text, options);
  if (!udp) return flags.listen.blame(udp.error());
  return WebListener{std::move(*udp)};
}

}  // namespace

Result<WebListener> open_ports(const ServerSettings& settings, const Flags& flags, const Log& log) {
  const TransportOptions options = listener_options(settings, flags);
  auto ports = flags.web ? listen_for_browsers(options, flags, log) : listen_for_natives(options, flags);
  if (ports || ports.error().code != ErrorCode::refused) return ports;
  return Error{ErrorCode::invalid_argument,
               ports.error().message + "; give --key-file to admit only holders of a token, or --open to admit anyone"};
}

void log_ports(const WebListener& ports, const Flags& flags, const Log& log) {
  const auto with_port = [](const FlagValue& address, std::uint16_t port) {
    return address.text.substr(0, address.text.rfind(':') + 1) + std::to_string(port);
  };
  if (const auto web = flags.web ? HostPort::parse(with_port(*flags.web, ports.web_port)) : std::nullopt)
    log.write(LogLevel::info, "browsers play at http://" + web->dialable().text() + "/");
  log.write(LogLevel::info, "listening on " + with_port(flags.listen, ports.port));
}

}  // namespace tidepool::detail
