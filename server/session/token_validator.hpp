// Validates connect tokens, and remembers which single-use tokens have been used.
#pragma once

#include <mutex>
#include <set>

#include "common/net/crypto/token.hpp"
#include "tidepool/server_options.hpp"

namespace tidepool::detail {

/// A client whose token is valid, or that needs none.
struct AuthenticatedClient {
  std::optional<PrivateToken> private_token{};
  std::string name{};
  std::string identity{};  ///< The player that its token names, if any. A name alone proves nothing.
  Bytes rejoin_hash{};     ///< Of its rejoin key and its token. Empty if it has no such key.
  PlayerId rejoins{};      ///< The player that an earlier client with the same hash has.
};

/// The single-use tokens that have been used. All the matches of a process share one.
struct UsedTokens {
  /// Sorts oldest first. Tokens are forgotten by age and not by expiry, so setting the clock back revives none.
  using Token = std::pair<WallTime, PrivateToken::Id>;

  explicit UsedTokens(WallTime now) : since(now) {}

  const WallTime since;
  std::mutex mutex;  ///< Guards the rest.
  std::set<Token> used;
  std::optional<Token> forgotten;  ///< The newest token that was evicted from `used`.
};

class TokenValidator {
 public:
  /// `options` must outlive it.
  explicit TokenValidator(const ServerOptions& options);

  /// Returns who the client is, or why it is refused. `name` is the name that the client gave in its hello.
  [[nodiscard]] std::variant<AuthenticatedClient, Disconnect> check(ByteView private_token,
                                                                    const std::string& name) const;
  /// What a genuine token says, even if it has expired or been used.
  [[nodiscard]] std::optional<TokenClaims> claims_of(ByteView private_token) const;
  /// Whether the client's single-use token has an issue time that is still in the future here. If it were admitted
  /// before then, the token would look unused after a quick restart.
  [[nodiscard]] bool is_early(const AuthenticatedClient& client) const;
  /// Call it only once the client is admitted, so that a token that met a full server can be tried again.
  void mark_used(const AuthenticatedClient& client);

 private:
  [[nodiscard]] std::optional<Disconnect> flaw_of(const PrivateToken& private_token) const;

  const ServerOptions& options_;
  std::optional<Secret> claims_key_;
  std::function<WallTime()> clock_;
  std::shared_ptr<UsedTokens> tokens_;
};

}  // namespace tidepool::detail
