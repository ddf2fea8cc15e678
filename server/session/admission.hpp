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
  /// Goes on with the hellos that have had to wait, as for the rules' answer or for a token to become valid.
  void retry_waiting();

  /// From now on every hello is refused, with this reason.
  void shut_down(const Disconnect& why) { shutdown_ = why; }
  /// A server that is draining admits only clients that take over an existing player.
  void set_draining(bool draining) { draining_ = draining; }
  [[nodiscard]] bool draining() const { return draining_; }

 private:
  /// A hello that is neither admitted nor refused yet.
  struct Applicant {
    PeerId peer = 0;
    Hello hello{};
    std::shared_ptr<JoinAnswer> answer{};  ///< Null until the rules have been asked.
    std::string identity{};
    Bytes rejoin_hash{};
    PlayerId takes_over{};  ///< As the rules were told.
    Tick until = 0;         ///< When the wait for their answer ends.
  };

  /// A client that rejoins is whoever it was, as one that resumes is, even if its token is used up or has expired.
  [[nodiscard]] std::variant<AuthenticatedClient, Disconnect> authenticate(const Hello& hello) const;
  /// Runs every check, even after a wait, since the server may have filled up or the token been used meanwhile.
  void judge(Session& session, Applicant applicant);
  [[nodiscard]] std::optional<Disconnect> check_room(const AuthenticatedClient& client) const;
  /// Whether the client's earlier player has left, and the rules are still to hear of that.
  [[nodiscard]] bool is_leaving(const AuthenticatedClient& client) const;
  void ask_rules(Session& session, const AuthenticatedClient& client, Applicant& applicant);
  void admit(Session& session, const AuthenticatedClient& client, Applicant applicant);
  /// The player that the client's token or rejoin key names, or null if that player is absent or leaving.
  [[nodiscard]] Entity* find_returning(const AuthenticatedClient& client) const;
  /// Adds a player, or takes over the client's existing one and kicks the client that had it.
  Result<Entity*> assign_player(const AuthenticatedClient& client, Bytes payload, LocalData profile);

  SessionTable& table_;
  SessionCloser& closer_;
  MatchAnnouncer& announcer_;
  WorldState& world_;
  Rules& rules_;
  TokenValidator tokens_;
  /// Those that the rules have deferred stay even if their clients have gone, to bound the work that strangers can
  /// cause.
  std::deque<Applicant> waiting_;
  std::unordered_map<PlayerId, AuthenticatedClient> rejoinable_;
  std::optional<Disconnect> shutdown_;
  bool draining_ = false;
};

}  // namespace tidepool::detail
