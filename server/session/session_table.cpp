#include "server/session/session_table.hpp"

#include "common/base/text.hpp"
#include "common/net/limits.hpp"
#include "tidepool/sealing.hpp"

namespace tidepool::detail {

void Session::send_state(ByteView packet) {
  ++table.stats_.state_packets;
  ++state_packets;
  if (table.world_.match_ended()) {
    table.send_retained(*this, table.codec_.encode(ReliableState{packet}));
    return;
  }
  table.transport_.send(peer, Channel::state, packet);
  table.stats_.bytes_sent += packet.size();
  bytes_sent += packet.size();
}

void Session::send_events(Tick tick, ByteView records) {
  table.send_retained(*this, table.codec_.encode(Events{tick, records}));
}

Session& SessionTable::add(PeerId peer) {
  Session& session = sessions_.try_emplace(peer, *this, peer, world_).first->second;
  session.address = transport_.address(peer);
  return session;
}

void SessionTable::bind(Session& session, PlayerId player, const std::string& identity) {
  session.player = player;
  session.identity = identity;
  session.events.emplace(world_, player);
  session.inputs.resize(world_.catalog().input_count());
  session.replicator = &replicator_.open(player, session, max_packet(session.peer));
  by_player_[player] = &session;
  if (!identity.empty()) by_identity_[identity] = &session;
}

void SessionTable::move_to(Session& session, const Session& fresh) {
  const PeerId peer = fresh.peer;
  session.address = fresh.address;
  sessions_.erase(peer);
  transport_.close(session.peer);
  auto node = sessions_.extract(session.peer);
  node.key() = session.peer = peer;
  sessions_.insert(std::move(node));
  session.replicator->set_max_bytes(max_packet(peer));
}

void SessionTable::erase(const Session& session) {
  transport_.close(session.peer);
  if (session.replicator != nullptr) replicator_.close(*session.replicator);
  // A player that is leaving can have joined again already, under the same identity.
  if (find_identity(session.identity) == &session) by_identity_.erase(session.identity);
  by_player_.erase(session.player);
  sessions_.erase(PeerId{session.peer});
}

Session* SessionTable::find(PeerId peer) {
  const auto found = sessions_.find(peer);
  return found != sessions_.end() ? &found->second : nullptr;
}

Session* SessionTable::find(PlayerId player) const {
  const auto found = by_player_.find(player);
  return found != by_player_.end() ? found->second : nullptr;
}

Session* SessionTable::find_identity(const std::string& identity) const {
  const auto found = by_identity_.find(identity);
  return found != by_identity_.end() ? found->second : nullptr;
}

void SessionTable::send(Session& session, ByteView message) {
  transport_.send(session.peer, Channel::control, message);
  stats_.bytes_sent += message.size();
  session.bytes_sent += message.size();
}

void SessionTable::send_retained(Session& session, ByteView message) {
  if (session.resumable) session.resumable->log.keep(message);
  session.limits.messages.grant();  // The client may answer with a `Received`.
  send(session, message);
}

std::size_t SessionTable::max_packet(PeerId peer) const {
  // An unencrypted link leaves room for encryption too, so that tests and benchmarks see the same packets as UDP.
  static_assert(kSealedStateBytes <= kEncryptionBytes && PathMtu::kSmallPacket == kMinDatagram - kEncryptionBytes);
  return std::clamp(transport_.max_datagram(peer), PathMtu::kSmallPacket, kMaxDatagram - kEncryptionBytes);
}

void SessionTable::log(const Session& session, const std::string& what) {
  if (session.player) {
    player_log_.add("player " + number(session.player.index()) + " " + what, seconds());
  } else {
    stranger_log_.add("a client at " + session.address + " " + what, seconds());
  }
}

}  // namespace tidepool::detail
