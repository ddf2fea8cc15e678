// Judges connect tokens, remembers which are used up, and knows which player each holder is.
#pragma once

#include <map>
#include <set>

#include "common/net/crypto/token.hpp"
#include "tidepool/server.hpp"

namespace tidepool::detail {

/// A client that may come in, as far as tokens go.
struct AuthenticatedClient {
  std::optional<Pass> pass{};
  std::string name{};
  std::string identity{};  ///< The player that its token names, if any. Only that proves who it is.
};

class TokenValidator {
 public:
  /// `options` must outlive it.
  explicit TokenValidator(const ServerOptions& options);

  /// `name` is the one that the client gave.
  [[nodiscard]] std::variant<AuthenticatedClient, Disconnect> check(ByteView pass, const std::string& name) const;
  /// Whether its single-use token was issued in what is still the future here. Admitting it before then would let it
  /// pass for unused after a quick restart.
  [[nodiscard]] bool is_early(const AuthenticatedClient& visitor) const;
  /// Null unless the visitor is here already.
  [[nodiscard]] PlayerId find(const AuthenticatedClient& visitor) const;
  /// Only now is a token used up, so one that met a full server can be tried again.
  void let_in(const AuthenticatedClient& visitor, PlayerId player);
  void see_out(const std::string& identity, PlayerId player);

 private:
  /// Oldest first. Forgetting by age and not by expiry leaves nothing for a clock that is set back to undo.
  using UsedToken = std::pair<WallTime, Pass::Id>;

  [[nodiscard]] std::optional<Disconnect> flaw_of(const Pass& pass) const;

  const ServerOptions& options_;
  std::optional<Secret> claims_key_;
  std::function<WallTime()> clock_;
  WallTime started_ = clock_();
  std::set<UsedToken> used_;
  std::optional<UsedToken> forgotten_;  ///< The newest that `used_` has lost.
  std::map<std::string, PlayerId> present_;
};

}  // namespace tidepool::detail
