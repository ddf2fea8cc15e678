#include "common/net/crypto/token.hpp"

#include <sodium.h>

#include "common/base/text.hpp"
#include "common/codec/capnp.hpp"
#include "common/net/crypto/secret_text.hpp"
#include "proto/token.capnp.h"

// It must be included after common/codec/capnp.hpp.
#include <capnp/message.h>
#include <capnp/serialize-packed.h>

namespace tidepool {
namespace detail {
namespace {

constexpr std::uint8_t kPrivateTokenVersion = 1;
constexpr std::size_t kPrivateTokenHeadBytes = 1 + sizeof(PrivateToken::Id);
constexpr std::size_t kPrivateTokenOverhead = kPrivateTokenHeadBytes + crypto_aead_xchacha20poly1305_ietf_ABYTES;
static_assert(sizeof(PrivateToken::Id) == crypto_aead_xchacha20poly1305_ietf_NPUBBYTES);
/// The limit holds for the claims both packed and unpacked.
constexpr std::size_t kMaxClaimsBytes = 2048;
/// It is bounded so that no sum of times can overflow.
constexpr WallTime kLatestIssue{std::chrono::sys_days(std::chrono::year(9999) / 1 / 1)};

/// Says what is wrong with the claims. Empty if nothing is.
std::string flaw_of_claims(const TokenClaims& claims) {
  for (const auto& [what, text, most] : {std::tuple("player", &claims.player, TokenClaims::kMaxTextBytes),
                                         std::tuple("name", &claims.name, TokenClaims::kMaxTextBytes),
                                         std::tuple("server", &claims.server, TokenClaims::kMaxServerBytes)}) {
    if (text->size() <= most && is_utf8(*text)) continue;
    return std::string(what) + " is " + quote(hide_secrets(*text)) + ", expected at most " + std::to_string(most) +
           " bytes of UTF-8";
  }
  if (const auto sound = check_match_name(claims.match); !sound && !claims.match.empty()) return sound.error().message;
  if (claims.player.empty() && !claims.invite) return "player is empty, which only an invite for a group may be";
  if (claims.player.empty() && !claims.name.empty()) return "name needs a player: a group's members name themselves";
  if (claims.data.size() > TokenClaims::kMaxDataBytes) {
    return "data has " + std::to_string(claims.data.size()) + " bytes, expected at most " +
           std::to_string(TokenClaims::kMaxDataBytes);
  }
  if (claims.lifetime.count() < 1 || claims.lifetime > TokenClaims::kMaxLifetime) {
    return "lifetime is " + std::to_string(claims.lifetime.count()) + " s, expected 1 to " +
           std::to_string(TokenClaims::kMaxLifetime.count());
  }
  if (claims.issued < WallTime() || claims.issued > kLatestIssue)
    return "issued is not between the years 1970 and 9999";
  return {};
}

std::vector<std::uint8_t> encrypt_private_token(const TokenClaims& claims, const Secret& claims_key) {
  capnp::MallocMessageBuilder message;
  auto out = message.initRoot<proto::Claims>();
  out.setPlayer({claims.player.c_str(), claims.player.size()});
  out.setName({claims.name.c_str(), claims.name.size()});
  if (!claims.data.empty()) out.setData({claims.data.data(), claims.data.size()});
  if (!claims.server.empty()) out.setServer({claims.server.c_str(), claims.server.size()});
  if (!claims.match.empty()) out.setMatch({claims.match.c_str(), claims.match.size()});
  out.setInvite(claims.invite);
  out.setIssued(claims.issued.time_since_epoch().count());
  out.setLifetime(static_cast<std::uint32_t>(claims.lifetime.count()));
  kj::VectorOutputStream packed;
  capnp::writePackedMessage(packed, message);
  const auto plain = packed.getArray();

  std::vector<std::uint8_t> private_token(kPrivateTokenOverhead + plain.size());
  private_token[0] = kPrivateTokenVersion;
  randombytes_buf(&private_token[1], sizeof(PrivateToken::Id));
  crypto_aead_xchacha20poly1305_ietf_encrypt(&private_token[kPrivateTokenHeadBytes], nullptr, plain.begin(),
                                             plain.size(), &kPrivateTokenVersion, 1, nullptr, &private_token[1],
                                             claims_key.bytes.data());
  return private_token;
}

}  // namespace

std::string write_token(const TokenParts& parts) {
  std::vector<std::uint8_t> bytes(parts.server.size() + parts.private_token.size());
  std::ranges::copy(parts.private_token, std::ranges::copy(parts.server, bytes.begin()).out);
  return write_secret_text(SecretKind::token, bytes);
}

Result<TokenParts> read_token(std::string_view text) {
  constexpr std::size_t kLeast = sizeof(PublicKey) + kPrivateTokenOverhead;
  const auto bytes = read_secret_text(SecretKind::token, text, kLeast, kLeast + kMaxClaimsBytes);
  if (!bytes) return bytes.error();
  TokenParts parts{.private_token = {bytes->begin() + sizeof(PublicKey), bytes->end()}};
  std::copy_n(bytes->begin(), sizeof(PublicKey), parts.server.begin());
  return parts;
}

std::optional<TokenClaims> read_claims(ByteView bytes) {
  try {
    kj::ArrayInputStream stream({bytes.data(), bytes.size()});
    capnp::PackedMessageReader message(stream, {kMaxClaimsBytes / sizeof(capnp::word), 4});
    const auto in = message.getRoot<proto::Claims>();
    const auto player = in.getPlayer(), name = in.getName(), server = in.getServer(), match = in.getMatch();
    const auto data = in.getData();
    TokenClaims claims{.player = {player.begin(), player.end()},
                       .name = {name.begin(), name.end()},
                       .data = {data.begin(), data.end()},
                       .invite = in.getInvite(),
                       .lifetime = std::chrono::seconds(in.getLifetime()),
                       .issued = WallTime(std::chrono::milliseconds(in.getIssued())),
                       .server = {server.begin(), server.end()},
                       .match = {match.begin(), match.end()}};
    if (flaw_of_claims(claims).empty()) return claims;
    return {};
  } catch (const kj::Exception&) {
    return {};
  }
}

std::optional<PrivateToken> decrypt_private_token(ByteView bytes, const Secret& claims_key) {
  start_sodium();
  if (bytes.size() < kPrivateTokenOverhead || bytes.size() > kPrivateTokenOverhead + kMaxClaimsBytes ||
      bytes[0] != kPrivateTokenVersion)
    return {};
  PrivateToken private_token;
  std::copy_n(&bytes[1], private_token.id.size(), private_token.id.begin());
  std::array<std::uint8_t, kMaxClaimsBytes> plain;
  if (crypto_aead_xchacha20poly1305_ietf_decrypt(plain.data(), nullptr, nullptr, &bytes[kPrivateTokenHeadBytes],
                                                 bytes.size() - kPrivateTokenHeadBytes, &kPrivateTokenVersion, 1,
                                                 private_token.id.data(), claims_key.bytes.data()) != 0)
    return {};
  auto claims = read_claims({plain.data(), bytes.size() - kPrivateTokenOverhead});
  if (!claims) return {};
  private_token.claims = std::move(*claims);
  return private_token;
}

}  // namespace detail

Result<void> check_match_name(std::string_view name) {
  constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
  if (!name.empty() && name.size() <= TokenClaims::kMaxTextBytes &&
      name.find_first_not_of(kAllowed) == std::string_view::npos)
    return {};
  return Error{ErrorCode::invalid_argument, "the match's name is " + detail::quote(hide_secrets(name)) +
                                                ", expected 1 to 63 ASCII letters, digits, - and _"};
}

Result<std::string> issue_token(const ServerKey& key, TokenClaims claims) {
  if (claims.issued == WallTime()) claims.issued = wall_now();
  if (const std::string flaw = detail::flaw_of_claims(claims); !flaw.empty())
    return Error{ErrorCode::invalid_argument, "the token's " + flaw};
  return detail::write_token(
      {detail::identity_of(key).public_key, detail::encrypt_private_token(claims, detail::claims_key_of(key))});
}

Result<void> check_token_text(std::string_view text) {
  if (const auto parts = detail::read_token(text); !parts) return parts.error();
  return {};
}

Result<std::string> load_token(const std::string& path) {
  const auto text = detail::read_secret_file(path);
  if (!text) return text.error();
  const auto parts = detail::read_token(*text);
  if (!parts) return Error{ErrorCode::bad_file, hide_secrets(path) + ": " + parts.error().message};
  return detail::write_token(*parts);
}

}  // namespace tidepool
