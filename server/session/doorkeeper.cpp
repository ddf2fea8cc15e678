#include "server/session/doorkeeper.hpp"

namespace tidepool::detail {
namespace {

/// A group's members are known only within their invite, so none can pass for a player that a token names.
std::string identity_for(const Pass& pass, const std::string& name) {
  if (!pass.claims.player.empty()) return "player " + pass.claims.player;
  return name.empty() ? std::string() : "guest " + std::string(pass.id.begin(), pass.id.end()) + name;
}

}  // namespace

Doorkeeper::Doorkeeper(const ServerOptions& options)
    : clock_(options.wall_clock ? options.wall_clock : wall_now), max_used_(options.max_used_tokens) {
  if (options.key) claims_key_ = claims_key_of(*options.key);
}

std::optional<Disconnect> Doorkeeper::flaw_of(const Pass& pass) const {
  const TokenClaims& claims = pass.claims;
  if (const WallTime now = clock_(); now >= claims.expires()) {
    const auto ago = std::chrono::ceil<std::chrono::seconds>(now - claims.expires());
    return Disconnect{DisconnectReason::token_expired,
                      "the token expired " + std::to_string(ago.count()) + " s ago, by the server's clock"};
  }
  if (claims.invite) return {};
  const Stub stub{claims.issued, pass.id};
  if (used_.contains(stub))
    return Disconnect{DisconnectReason::token_used, "the token was good for one join, and has been used"};
  if (forgotten_ && stub <= *forgotten_) {
    return Disconnect{DisconnectReason::token_used, "the token is older than the last max_used_tokens (" +
                                                        std::to_string(max_used_) + "), so it may have been used"};
  }
  return {};
}

std::variant<Visitor, Disconnect> Doorkeeper::check(ByteView pass, const std::string& name) const {
  if (!claims_key_) {
    if (pass.empty()) return Visitor{.name = name};
    return Disconnect{DisconnectReason::token_invalid, "the server has no key to check a token with"};
  }
  if (pass.empty()) return Disconnect{DisconnectReason::token_required, "the server admits only holders of a token"};
  std::optional<Pass> opened = open_pass(pass, *claims_key_);
  if (!opened) {
    return Disconnect{DisconnectReason::token_invalid,
                      "the token was not made with the server's key, or has been changed"};
  }
  if (auto flaw = flaw_of(*opened)) return std::move(*flaw);
  const TokenClaims& claims = opened->claims;
  const std::string& vouched = claims.name.empty() ? claims.player : claims.name;
  return Visitor{opened, vouched.empty() ? name : vouched, identity_for(*opened, name)};
}

PlayerId Doorkeeper::find(const Visitor& visitor) const {
  const auto found = present_.find(visitor.identity);
  return found != present_.end() ? found->second : PlayerId();
}

void Doorkeeper::let_in(const Visitor& visitor, PlayerId player) {
  if (!visitor.identity.empty()) present_[visitor.identity] = player;
  if (!visitor.pass || visitor.pass->claims.invite) return;
  used_.emplace(visitor.pass->claims.issued, visitor.pass->id);
  if (used_.size() > max_used_) forgotten_ = used_.extract(used_.begin()).value();
}

void Doorkeeper::see_out(const std::string& identity, PlayerId player) {
  const auto found = present_.find(identity);
  if (found != present_.end() && found->second == player) present_.erase(found);
}

}  // namespace tidepool::detail
