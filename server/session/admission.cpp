// From a hello to a seat in the game.
#include "common/base/text.hpp"
#include "server/session/handshake.hpp"
#include "server/session/sessions.hpp"

namespace tidepool::detail {

Entity* Sessions::find_returning(const AuthenticatedClient& visitor) const {
  Entity* player = world_.find_player(tokens_.find(visitor));
  return player != nullptr && !player->player->leaving ? player : nullptr;
}

Result<Entity*> Sessions::seat(const AuthenticatedClient& visitor, Bytes payload) {
  Entity* player = find_returning(visitor);
  if (player != nullptr) {
    drop(sessions_.at(peers_.at(player->owner)),
         {DisconnectReason::replaced, "the same player has joined from another client"}, true);
    player->player->payload = std::move(payload);
    for (InputQueue& queue : player->player->inputs) queue.clear();
  } else if (auto added = world_.add_player(visitor.name, std::move(payload), true)) {
    player = *added;
  } else {
    return added;
  }
  if (visitor.pass) player->player->token = visitor.pass->claims;
  tokens_.let_in(visitor, player->owner);
  return player;
}

void Sessions::retry_early_hellos() {
  for (auto& [peer, hello] : std::exchange(early_hellos_, {})) {
    const auto found = sessions_.find(peer);
    if (found != sessions_.end() && !found->second.player) on_hello(found->second, std::move(hello));
  }
}

void Sessions::on_hello(Session& session, Hello hello) {
  if (const auto refusal = shut_ ? shut_ : check_version(hello)) {
    drop(session, *refusal, true);
    return;
  }
  // The token comes before the rest, so that a stranger learns nothing of the game.
  const auto verdict = tokens_.check(hello.pass, hello.name);
  const auto* visitor = std::get_if<AuthenticatedClient>(&verdict);
  if (visitor == nullptr) {
    drop(session, std::get<Disconnect>(verdict), true);
    return;
  }
  if (tokens_.is_early(*visitor)) {
    std::erase_if(early_hellos_, [&](const auto& early) { return early.first == session.peer; });
    early_hellos_.emplace_back(session.peer, std::move(hello));
    return;
  }
  if (const auto flaw = check_hello(hello, world_.catalog().manifest())) {
    drop(session, *flaw, true);
    return;
  }
  const Entity* returning = find_returning(*visitor);
  if (draining_ && returning == nullptr) {
    drop(session, {DisconnectReason::refused, "the server is draining, and admits no new players"}, true);
    return;
  }
  if (auto room = world_.room_for_player(); !room && returning == nullptr) {
    drop(session, {DisconnectReason::server_full, room.error().message}, true);
    return;
  }
  const JoinRequest request{.name = visitor->name,
                            .build = hello.build,
                            .payload = hello.payload,
                            .address = session.address,
                            .token = visitor->pass ? &visitor->pass->claims : nullptr,
                            .takes_over = returning != nullptr ? returning->owner : PlayerId()};
  Result<void> admitted = refuse("the server failed while it judged the request");
  call_game([&] { admitted = rules_.admit(world_.front(), request); });
  if (!admitted) {
    drop(session, {DisconnectReason::refused, admitted.error().message}, true);
    return;
  }
  const auto player = seat(*visitor, std::move(hello.payload));
  if (!player) {
    drop(session, {DisconnectReason::server_full, player.error().message}, true);
    return;
  }
  session.player = (*player)->owner;
  session.identity = visitor->identity;
  session.gate.emplace(world_, session.player);
  session.inputs.resize(world_.catalog().input_count());
  session.feed = &replicator_.open(session.player, session, max_packet(session.peer));
  peers_[session.player] = session.peer;
  const bool match_follows = !level_messages_.empty() || world_.match_number() > 1;
  send(session.peer,
       encode(Welcome{kProtocolVersion, session.player, settings_.first_sequence, world_.catalog().manifest(),
                      match_follows, hello.resumable ? allow_resume(session) : Bytes()}));
  if (match_follows) {
    tell_match(session, 0);
  } else {
    session.has_entered = true;
    world_.enter(**player);
  }
  player_log_.add("player " + number(session.player.index()) + " " + quote(visitor->name) + " joined from " +
                      session.address + (session.identity.empty() ? "" : " as " + quote(session.identity)),
                  seconds());
}

}  // namespace tidepool::detail
