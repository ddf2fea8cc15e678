// Judges connect tokens, remembers which are used up, and knows which player each holder is.
#pragma once

#include <map>
#include <set>

#include "common/seal/token.hpp"
#include "tidepool/server.hpp"

namespace tidepool::detail {

/// A client that may come in, as far as tokens go.
struct Visitor {
  std::optional<Pass> pass{};
  std::string name{};
  std::string identity{};  ///< The same for each join of one player. Empty if nothing vouches for it.
};

class Doorkeeper {
 public:
  explicit Doorkeeper(const ServerOptions& options);

  /// `name` is the one that the client gave.
  [[nodiscard]] std::variant<Visitor, Disconnect> check(ByteView pass, const std::string& name) const;
  /// Null unless the visitor is here already.
  [[nodiscard]] PlayerId find(const Visitor& visitor) const;
  /// Only now is a token used up, so one that met a full server can be tried again.
  void let_in(const Visitor& visitor, PlayerId player);
  void see_out(const std::string& identity, PlayerId player);

 private:
  /// Oldest first. Forgetting by age and not by expiry leaves nothing for a clock that is set back to undo.
  using Stub = std::pair<WallTime, Pass::Id>;

  [[nodiscard]] std::optional<Disconnect> flaw_of(const Pass& pass) const;

  std::optional<Secret> claims_key_;
  std::function<WallTime()> clock_;
  std::size_t max_used_;
  std::set<Stub> used_;
  std::optional<Stub> forgotten_;  ///< The newest that `used_` has lost.
  std::map<std::string, PlayerId> present_;
};

}  // namespace tidepool::detail
