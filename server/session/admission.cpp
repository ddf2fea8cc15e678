#include "server/session/admission.hpp"

#include <sodium.h>

#include "common/base/text.hpp"
#include "server/session/match_request.hpp"
#include "server/session/session_resumer.hpp"

namespace tidepool::detail {
namespace {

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

/// Hashes can be compared in any time, which would give away a key.
Bytes rejoin_hash_of(const Hello& hello) {
  const std::string& key = hello.rejoin_key;
  if (key.size() < kMinRejoinKeyBytes || key.size() > kMaxRejoinKeyBytes || sodium_init() < 0) return {};
  Bytes hash(crypto_generichash_BYTES);
  crypto_generichash(hash.data(), hash.size(), hello.private_token.data(), hello.private_token.size(),
                     reinterpret_cast<const std::uint8_t*>(key.data()), key.size());
  return hash;
}

}  // namespace

std::variant<AuthenticatedClient, Disconnect> Admission::authenticate(const Hello& hello) const {
  Bytes hash = rejoin_hash_of(hello);
  for (const auto& [player, client] : rejoinable_) {
    if (client.rejoin_hash == hash && find_returning(client) != nullptr) return client;
  }
  auto verdict = tokens_.check(hello.private_token, hello.name);
  if (auto* client = std::get_if<AuthenticatedClient>(&verdict)) client->rejoin_hash = std::move(hash);
  return verdict;
}

Entity* Admission::find_returning(const AuthenticatedClient& client) const {
  const Session* session = client.rejoins ? table_.find(client.rejoins) : table_.find_identity(client.identity);
  Entity* player = session != nullptr ? world_.find_player(session->player) : nullptr;
  return player != nullptr && !player->player->leaving ? player : nullptr;
}

Result<Entity*> Admission::assign_player(const AuthenticatedClient& client, Bytes payload, LocalData profile) {
  Entity* player = find_returning(client);
  if (player != nullptr) {
    closer_.kick(*table_.find(player->owner),
                 {DisconnectReason::replaced, "the same player has joined from another client"});
    player->player->payload = std::move(payload);
    for (InputQueue& queue : player->player->inputs) queue.clear();
  } else if (auto added = world_.add_player(client.name, std::move(payload), true)) {
    player = *added;
    player->player->local = std::move(profile);
  } else {
    return added;
  }
  if (client.private_token) player->player->token = client.private_token->claims;
  tokens_.mark_used(client);
  return player;
}

bool Admission::is_leaving(const AuthenticatedClient& client) const {
  if (client.identity.empty()) return false;
  return std::ranges::any_of(world_.api().players(), [&](Player player) {
    const PlayerState& state = *Internals::entity(player)->player;
    return state.leaving && state.token && state.token->player == client.identity;
  });
}

void Admission::retry_waiting() {
  for (std::size_t count = waiting_.size(); count > 0; --count) {
    Applicant applicant = std::move(waiting_.front());
    waiting_.pop_front();
    Session* session = table_.find(applicant.peer);
    const bool unanswered = applicant.answer && !applicant.answer->verdict && !shutdown_;
    if (unanswered && table_.clock() < applicant.until) {
      waiting_.push_back(std::move(applicant));
    } else if (session == nullptr || session->player) {
      continue;
    } else if (unanswered) {
      closer_.kick(*session, {DisconnectReason::timed_out, "the server could not decide on the join within " +
                                                               number(world_.settings().admit_timeout) + " s"});
    } else {
      judge(*session, std::move(applicant));
    }
  }
}

void Admission::on_hello(Session& session, Hello hello) {
  // A host of many matches has checked only the first hello's right to this one.
  if (std::ranges::find(waiting_, session.peer, &Applicant::peer) != waiting_.end()) {
    closer_.kick(session, {DisconnectReason::bad_message, "a second hello came before the answer to the first"});
    return;
  }
  judge(session, {session.peer, std::move(hello)});
}

std::optional<Disconnect> Admission::check_room(const AuthenticatedClient& client) const {
  if (waiting_.size() >= world_.settings().max_players + kSparePeers)
    return Disconnect{DisconnectReason::server_full, "too many joins are waiting for an answer: try again shortly"};
  if (find_returning(client) != nullptr) return {};
  if (draining_) return Disconnect{DisconnectReason::refused, "the server is draining, and admits no new players"};
  if (auto room = world_.room_for_player(true); !room)
    return Disconnect{DisconnectReason::server_full, room.error().message};
  return {};
}

void Admission::judge(Session& session, Applicant applicant) {
  const Hello& hello = applicant.hello;
  if (const auto refusal = shutdown_ ? shutdown_ : check_version(hello)) {
    closer_.kick(session, *refusal);
    return;
  }
  // The token is checked first, so that a client without one learns nothing about the game.
  const auto verdict = authenticate(hello);
  const auto* client = std::get_if<AuthenticatedClient>(&verdict);
  if (client == nullptr) {
    closer_.kick(session, std::get<Disconnect>(verdict));
    return;
  }
  // The rules save a player when it leaves, and must do so before they are asked to load it again.
  if (tokens_.is_early(*client) || is_leaving(*client)) {
    waiting_.push_back({session.peer, std::move(applicant.hello)});
    return;
  }
  std::optional<Disconnect> flaw = check_hello(hello, world_.catalog().manifest());
  if (!flaw) flaw = check_room(*client);
  if (flaw) {
    closer_.kick(session, *flaw);
    return;
  }
  const Entity* returning = find_returning(*client);
  const PlayerId takes_over = returning != nullptr ? returning->owner : PlayerId();
  if (std::exchange(applicant.takes_over, takes_over) != takes_over || !applicant.answer)
    ask_rules(session, *client, applicant);
  const std::optional<Result<void>>& answer = applicant.answer->verdict;
  if (!answer) {
    session.deadline.reset();
    waiting_.push_back(std::move(applicant));
  } else if (!*answer) {
    closer_.kick(session, {DisconnectReason::refused, answer->error().message});
  } else {
    admit(session, *client, std::move(applicant));
  }
}

void Admission::ask_rules(Session& session, const AuthenticatedClient& client, Applicant& applicant) {
  // Otherwise the earlier one could join later with a profile that this one has changed by then.
  for (const Applicant& other : waiting_) {
    const bool same = (!client.identity.empty() && other.identity == client.identity) ||
                      (!client.rejoin_hash.empty() && other.rejoin_hash == client.rejoin_hash);
    Session* earlier = same ? table_.find(other.peer) : nullptr;
    if (earlier != nullptr && !earlier->player)
      closer_.kick(*earlier, {DisconnectReason::replaced, "the same player has joined from another client"});
  }
  const JoinRequest request{.name = client.name,
                            .build = applicant.hello.build,
                            .payload = applicant.hello.payload,
                            .address = session.address,
                            .token = client.private_token ? &client.private_token->claims : nullptr,
                            .takes_over = applicant.takes_over};
  Result<void> admitted = refuse("the server failed while it judged the request");
  call_game([&] { admitted = rules_.admit(world_.api(), request); });
  if (!admitted || !request.answer->deferred) request.answer->verdict = std::move(admitted);
  applicant.answer = request.answer;
  applicant.identity = client.identity;
  applicant.rejoin_hash = client.rejoin_hash;
  applicant.until = table_.clock() + world_.to_ticks(world_.settings().admit_timeout);
}

void Admission::admit(Session& session, const AuthenticatedClient& client, Applicant applicant) {
  const auto player = assign_player(client, std::move(applicant.hello.payload), std::move(applicant.answer->profile));
  if (!player) {
    closer_.kick(session, {DisconnectReason::server_full, player.error().message});
    return;
  }
  session.deadline.reset();
  // This also forgets the key of a client that this one replaces, since that player has no session just now.
  std::erase_if(rejoinable_, [&](const auto& entry) { return table_.find(entry.first) == nullptr; });
  if (!client.rejoin_hash.empty()) (rejoinable_[(*player)->owner] = client).rejoins = (*player)->owner;
  table_.bind(session, (*player)->owner, client.identity);
  announcer_.welcome(session, **player,
                     applicant.hello.resumable ? make_resumable(session, world_.settings()) : Bytes());
  table_.log(session, quote(client.name) + " joined from " + session.address +
                          (session.identity.empty() ? "" : " as " + quote(session.identity)));
}

}  // namespace tidepool::detail
