#include "server/session/token_validator.hpp"

#include "common/base/text.hpp"

namespace tidepool::detail {
namespace {

/// How far a backend's clock may be ahead. The client waits that long, within the time allowed for its hello.
constexpr std::chrono::seconds kMostClockSkew{5};

std::string seconds_text(std::chrono::milliseconds span) {
  return std::to_string(std::chrono::ceil<std::chrono::seconds>(span).count()) + " s";
}

}  // namespace

TokenValidator::TokenValidator(const ServerOptions& options)
    : options_(options),
      clock_(options.wall_clock ? options.wall_clock : wall_now),
      tokens_(options.used_tokens ? options.used_tokens : std::make_shared<UsedTokens>(clock_())) {
  if (options.key) claims_key_ = claims_key_of(*options.key);
}

std::optional<Disconnect> TokenValidator::flaw_of(const PrivateToken& private_token) const {
  const TokenClaims& claims = private_token.claims;
  const WallTime now = clock_();
  if (now >= claims.expires()) {
    return Disconnect{DisconnectReason::token_expired,
                      "the token expired " + seconds_text(now - claims.expires()) + " ago, by the server's clock"};
  }
  if (!claims.server.empty() && claims.server != options_.name)
    return Disconnect{DisconnectReason::wrong_server, "the token is for another server, " + quote(claims.server)};
  if (claims.invite) return {};
  if (claims.server.empty() && options_.require_named_tokens) {
    return Disconnect{DisconnectReason::token_invalid,
                      "this server shares its key with others, so a single-use token must name it"};
  }
  const std::scoped_lock lock(tokens_->mutex);
  const UsedTokens::Token used{claims.issued, private_token.id};
  if (tokens_->used.contains(used))
    return Disconnect{DisconnectReason::token_used, "the token was good for one join, and has been used"};
  if (claims.issued < tokens_->since) {
    return Disconnect{DisconnectReason::token_used,
                      "the token was issued before the server started, so it may have been used: get a new one"};
  }
  if (claims.issued > now + kMostClockSkew) {
    return Disconnect{DisconnectReason::token_invalid,
                      "the token was issued " + seconds_text(claims.issued - now) +
                          " in the future: its maker's clock or the server's is wrong"};
  }
  if (tokens_->forgotten && used <= *tokens_->forgotten) {
    return Disconnect{DisconnectReason::token_used, "the token is older than the last max_used_tokens (" +
                                                        std::to_string(options_.max_used_tokens) +
                                                        "), so it may have been used"};
  }
  return {};
}

std::variant<AuthenticatedClient, Disconnect> TokenValidator::check(ByteView private_token,
                                                                    const std::string& name) const {
  if (private_token.empty() && (!claims_key_ || options_.allow_anonymous)) return AuthenticatedClient{.name = name};
  if (!claims_key_) return Disconnect{DisconnectReason::token_invalid, "the server has no key to check a token with"};
  if (private_token.empty())
    return Disconnect{DisconnectReason::token_required, "the server admits only holders of a token"};
  std::optional<PrivateToken> opened = decrypt_private_token(private_token, *claims_key_);
  if (!opened) {
    return Disconnect{DisconnectReason::token_invalid,
                      "the token was not made with the server's key, or has been changed"};
  }
  if (auto flaw = flaw_of(*opened)) return std::move(*flaw);
  const TokenClaims& claims = opened->claims;
  return AuthenticatedClient{opened, claims.name.empty() ? name : claims.name, claims.player};
}

std::optional<TokenClaims> TokenValidator::claims_of(ByteView private_token) const {
  std::optional<PrivateToken> opened = claims_key_ ? decrypt_private_token(private_token, *claims_key_) : std::nullopt;
  return opened ? std::optional(std::move(opened->claims)) : std::nullopt;
}

bool TokenValidator::is_early(const AuthenticatedClient& client) const {
  return client.private_token && !client.private_token->claims.invite && client.private_token->claims.issued > clock_();
}

void TokenValidator::mark_used(const AuthenticatedClient& client) {
  if (!client.private_token || client.private_token->claims.invite) return;
  const std::scoped_lock lock(tokens_->mutex);
  auto& used = tokens_->used;
  used.emplace(client.private_token->claims.issued, client.private_token->id);
  if (used.size() > options_.max_used_tokens) tokens_->forgotten = used.extract(used.begin()).value();
}

}  // namespace tidepool::detail
