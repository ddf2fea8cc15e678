// Turns a client's hello into a player, or refuses it.
#pragma once

#include "server/session/match_announcer.hpp"
#include "server/session/session_closer.hpp"
#include "server/session/token_validator.hpp"

namespace tidepool::detail {

/// Checks a hello's protocol version, token and build, then that there is room, and then asks the game's rules.
class Admission {
 public:
  /// `options` must outlive it.
  Admission(SessionTable& table, SessionCloser& closer, MatchAnnouncer& announcer, WorldState& world, Rules& rules,
            const ServerOptions& options)
      : table_(table), closer_(closer), announcer_(announcer), world_(world), rules_(rules), tokens_(options) {}

  /// The session is destroyed if the client is refused.
  void on_hello(Session& session, Hello hello);
  /// Tries again the hellos whose tokens were not yet valid. See `TokenValidator::is_early`.
  void retry_early_hellos();

  /// From now on every hello is refused, with this reason.
  void shut_down(const Disconnect& why) { shutdown_ = why; }
  /// A server that is draining admits only clients that take over an existing player.
  void set_draining(bool draining) { draining_ = draining; }
  [[nodiscard]] bool draining() const { return draining_; }

 private:
  /// The player that the client's token names, or null if that player is absent or leaving.
  [[nodiscard]] Entity* find_returning(const AuthenticatedClient& client) const;
  /// Adds a player, or takes over the client's existing one and kicks the client that had it.
  Result<Entity*> assign_player(const AuthenticatedClient& client, Bytes payload);

  SessionTable& table_;
  SessionCloser& closer_;
  MatchAnnouncer& announcer_;
  WorldState& world_;
  Rules& rules_;
  TokenValidator tokens_;
  std::vector<std::pair<PeerId, Hello>> early_hellos_;
  std::optional<Disconnect> shutdown_;
  bool draining_ = false;
};

}  // namespace tidepool::detail
