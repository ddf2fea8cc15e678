#include "server/session/admission.hpp"

#include "common/base/text.hpp"
#include "server/session/session_resumer.hpp"

namespace tidepool::detail {
namespace {

std::optional<Disconnect> check_version(const Hello& hello) {
  if (hello.version == kProtocolVersion) return {};
  return Disconnect{DisconnectReason::version_mismatch, "the client speaks protocol " + number(hello.version) +
                                                            "; the server speaks " + number(kProtocolVersion)};
}

std::optional<Disconnect> check_hello(const Hello& hello, const Manifest& manifest) {
  if (!manifest.build.empty() && hello.build != manifest.build) {
    return Disconnect{DisconnectReason::build_mismatch,
                      "the client is build " + quote(hello.build) + "; the server is build " + quote(manifest.build)};
  }
  if (hello.payload.size() > kMaxPayloadBytes) {
    return Disconnect{DisconnectReason::bad_message, "the payload is over " + number(kMaxPayloadBytes) + " bytes"};
  }
  return {};
}

}  // namespace

Entity* Admission::find_returning(const AuthenticatedClient& client) const {
  const Session* session = table_.find_identity(client.identity);
  Entity* player = session != nullptr ? world_.find_player(session->player) : nullptr;
  return player != nullptr && !player->player->leaving ? player : nullptr;
}

Result<Entity*> Admission::assign_player(const AuthenticatedClient& client, Bytes payload) {
  Entity* player = find_returning(client);
  if (player != nullptr) {
    closer_.kick(*table_.find(player->owner),
                 {DisconnectReason::replaced, "the same player has joined from another client"});
    player->player->payload = std::move(payload);
    for (InputQueue& queue : player->player->inputs) queue.clear();
  } else if (auto added = world_.add_player(client.name, std::move(payload), true)) {
    player = *added;
  } else {
    return added;
  }
  if (client.private_token) player->player->token = client.private_token->claims;
  tokens_.mark_used(client);
  return player;
}

void Admission::retry_early_hellos() {
  for (auto& [peer, hello] : std::exchange(early_hellos_, {})) {
    Session* session = table_.find(peer);
    if (session != nullptr && !session->player) on_hello(*session, std::move(hello));
  }
}

void Admission::on_hello(Session& session, Hello hello) {
  if (const auto refusal = shutdown_ ? shutdown_ : check_version(hello)) {
    closer_.kick(session, *refusal);
    return;
  }
  // The token is checked first, so that a client without one learns nothing about the game.
  const auto verdict = tokens_.check(hello.private_token, hello.name);
  const auto* client = std::get_if<AuthenticatedClient>(&verdict);
  if (client == nullptr) {
    closer_.kick(session, std::get<Disconnect>(verdict));
    return;
  }
  if (tokens_.is_early(*client)) {
    std::erase_if(early_hellos_, [&](const auto& early) { return early.first == session.peer; });
    early_hellos_.emplace_back(session.peer, std::move(hello));
    return;
  }
  if (const auto flaw = check_hello(hello, world_.catalog().manifest())) {
    closer_.kick(session, *flaw);
    return;
  }
  const Entity* returning = find_returning(*client);
  if (draining_ && returning == nullptr) {
    closer_.kick(session, {DisconnectReason::refused, "the server is draining, and admits no new players"});
    return;
  }
  if (auto room = world_.room_for_player(); !room && returning == nullptr) {
    closer_.kick(session, {DisconnectReason::server_full, room.error().message});
    return;
  }
  const JoinRequest request{.name = client->name,
                            .build = hello.build,
                            .payload = hello.payload,
                            .address = session.address,
                            .token = client->private_token ? &client->private_token->claims : nullptr,
                            .takes_over = returning != nullptr ? returning->owner : PlayerId()};
  Result<void> admitted = refuse("the server failed while it judged the request");
  call_game([&] { admitted = rules_.admit(world_.api(), request); });
  if (!admitted) {
    closer_.kick(session, {DisconnectReason::refused, admitted.error().message});
    return;
  }
  const auto player = assign_player(*client, std::move(hello.payload));
  if (!player) {
    closer_.kick(session, {DisconnectReason::server_full, player.error().message});
    return;
  }
  session.deadline.reset();
  table_.bind(session, (*player)->owner, client->identity);
  announcer_.welcome(session, **player, hello.resumable ? make_resumable(session, world_.settings()) : Bytes());
  table_.log(session, quote(client->name) + " joined from " + session.address +
                          (session.identity.empty() ? "" : " as " + quote(session.identity)));
}

}  // namespace tidepool::detail
