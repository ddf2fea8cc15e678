// The commands that need no server: keygen, token, public-key and admin-token.
#include <charconv>

#include "common/base/text.hpp"
#include "common/net/crypto/admin_token.hpp"
#include "common/net/crypto/secret_text.hpp"
#include "tidepool/token.hpp"
#include "tools/ctl/command.hpp"
#include "tools/ctl/output.hpp"

namespace tidepool::ctl {
namespace {

constexpr std::chrono::seconds kInviteLifetime = std::chrono::days(1);

Result<std::chrono::seconds> read_lifetime(const std::string& text) {
  static const std::map<std::string_view, std::int64_t> units{{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
  std::uint32_t count = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (const auto unit = units.find(rest); error == std::errc{} && unit != units.end()) {
    const std::chrono::seconds lifetime(count * unit->second);
    if (count > 0 && lifetime <= TokenClaims::kMaxLifetime) return lifetime;
  }
  return Error{ErrorCode::invalid_argument, "--expires-in is " + detail::quote(text) +
                                                ", expected from 1s to 366d, such as 90 (seconds), 10m, 12h or 7d"};
}

Result<std::string> read_data(const Values& values) {
  if (!values.contains("--data-file")) return value_or(values, "--data");
  if (values.contains("--data")) return Error{ErrorCode::invalid_argument, "--data excludes --data-file"};
  const std::string& path = values.at("--data-file");
  auto data = detail::read_secret_file(path);
  if (!data || data->size() <= TokenClaims::kMaxDataBytes) return data;
  return Error{ErrorCode::bad_file, path + ": it has over " + std::to_string(TokenClaims::kMaxDataBytes) +
                                        " bytes, the most data that a token holds"};
}

Result<TokenClaims> read_claims(const Values& values) {
  TokenClaims claims{.player = value_or(values, "--player"),
                     .name = value_or(values, "--name"),
                     .invite = values.contains("--invite"),
                     .server = value_or(values, "--server"),
                     .match = value_or(values, "--match")};
  if (auto sound = check_match_name(claims.match); !sound && values.contains("--match")) return sound.error();
  if (claims.server.empty() && values.contains("--server"))
    return Error{ErrorCode::invalid_argument, "--server is empty, expected the name of a server"};
  if (claims.player.empty() && (!claims.invite || values.contains("--player")))
    return Error{ErrorCode::invalid_argument, "give --player ID, or --invite alone for a whole group"};
  if (claims.invite) claims.lifetime = kInviteLifetime;
  if (values.contains("--expires-in")) {
    const auto lifetime = read_lifetime(values.at("--expires-in"));
    if (!lifetime) return lifetime.error();
    claims.lifetime = *lifetime;
  }
  const auto data = read_data(values);
  if (!data) return data.error();
  claims.data.assign(data->begin(), data->end());
  return claims;
}

Result<void> run_keygen(const Values& values) {
  const ServerKey key = ServerKey::generate();
  auto written = write_secret(values.at("FILE"), key.text());
  if (written) say("made a key; its fingerprint is " + key.fingerprint());
  return written;
}

Result<void> run_token(const Values& values) {
  const auto claims = read_claims(values);
  if (!claims) return claims.error();
  const auto key = ServerKey::load(values.at("--key-file"));
  if (!key) return key.error();
  const auto token = issue_token(*key, *claims);
  if (!token) return token.error();
  const std::string page = value_or(values, "--link");
  const bool is_url = page.starts_with("http://") || page.starts_with("https://");
  if (values.contains("--link") && (!is_url || page.find_first_of("# ") != std::string::npos)) {
    return Error{ErrorCode::invalid_argument, "--link is " + detail::quote(page) +
                                                  ", expected the play page's URL, such as https://play.example.com/"};
  }
  // A browser sends a URL's fragment to no server, so the token reaches no log.
  return write_secret(value_or(values, "--out", "-"), is_url ? page + "#token=" + *token : *token);
}

Result<void> run_public_key(const Values& values) {
  const auto key = ServerKey::load(values.at("FILE"));
  return key ? write_secret("-", key->public_key()) : key.error();
}

}  // namespace

Command public_key_command() {
  return {"public-key",
          "Print the public half of a key, for a client's --server-key",
          {{"FILE", "FILE", "A file from tidepool-ctl keygen", true}},
          run_public_key};
}

Command keygen_command() {
  return {"keygen",
          "Make a key for tidepool-server --key-file",
          {{"FILE", "FILE", "A new file that only you can read, or - for standard output", true}},
          run_keygen};
}

Command admin_token_command() {
  return {"admin-token",
          "Make a token for tidepool-server --admin-token-file",
          {{"FILE", "FILE", "A new file that only you can read, or - for standard output", true}},
          [](const Values& values) { return write_secret(values.at("FILE"), detail::make_admin_token()); }};
}

Command token_command() {
  return {"token",
          "Make a connect token or an invite, and print it",
          {{"--key-file", "FILE", "The server's key", true, "TIDEPOOL_KEY_FILE"},
           {"--player", "ID", "Who it is for; a later join with the same id takes over the pawn"},
           {"--name", "TEXT", "What others see; by default its client chooses"},
           {"--server", "NAME", "Good only on the server of this --name, or on this GameServer of Agones"},
           {"--match", "NAME", "On a server with --matches, the match that it joins, and starts if need be"},
           {"--invite", "", "Good for any number of joins; with no --player, for a whole group"},
           {"--expires-in", "TIME", "Seconds, or a number with m, h or d; default 5m, and 1d for an invite"},
           {"--data", "TEXT", "For the game's admission rule, at most 1024 bytes"},
           {"--data-file", "FILE", "The same, from a file"},
           {"--link", "URL", "Print a link to the play page at this URL, with the token in it"},
           {"--out", "FILE", "Write it to a new file that only you can read"}},
          run_token};
}

}  // namespace tidepool::ctl
