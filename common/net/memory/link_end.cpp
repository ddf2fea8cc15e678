#include "common/net/memory/link_end.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace tidepool::detail {
namespace {

using Kind = LinkPacket::Kind;
using Phase = LinkSide::Phase;

/// Saturates, so that a timeout of `Time::max()` means never.
Time deadline(Time start, Time timeout) { return start > Time::max() - timeout ? Time::max() : start + timeout; }

void hear(LinkSide& listener, const LinkSide& speaker) {
  if (listener.phase == Phase::dialing || speaker.end == nullptr) return;
  listener.heard = std::max(listener.heard, speaker.end->now());
}

}  // namespace

void note_presence(LinkConnection& connection) {
  if (connection.severed || connection.server.simulator.down() || connection.client.simulator.down()) return;
  hear(connection.server, connection.client);
  hear(connection.client, connection.server);
}

LinkEnd::LinkEnd(std::shared_ptr<MemoryLink::Network> network, const TransportOptions& options)
    : network_(std::move(network)), options_(options), outward_(Direction::to_client) {
  if (network_->server != nullptr) network_->server->sever();
  network_->server = this;
}

LinkEnd::LinkEnd(std::shared_ptr<MemoryLink::Network> network, const TransportOptions& options,
                 LinkConnection& connection)
    : network_(std::move(network)), options_(options), outward_(Direction::to_server), peers_{&connection} {
  connection.client.end = this;
}

LinkEnd::~LinkEnd() {
  if (network_->server == this) {
    forget_connects();
    network_->server = nullptr;
  }
  while (!peers_.empty()) {
    LinkConnection& connection = *peers_.back();
    if (mine(connection).phase != Phase::closing) send_reliable(connection, {Kind::close, connection.peer});
    finish(connection);
  }
}

void LinkEnd::poll(Time now, TransportListener& listener) {
  now_ = now;
  if (outward_ == Direction::to_server && !peers_.empty()) dial(*peers_.front());
  const std::uint64_t limit = inbox_.pushed();
  while (auto packet = inbox_.pop(now, limit)) {
    receive(*packet, listener);
    network_->buffers.recycle(std::move(packet->bytes));
  }
  for (const PeerId peer : std::exchange(overloaded_, {})) listener.on_close(peer, CloseReason::overloaded);
  if (now >= next_timeout_) check_timeouts(listener);
}

void LinkEnd::send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) {
  LinkConnection* connection = find_open(peer);
  if (connection == nullptr) return;
  LinkSide& side = mine(*connection);
  side.bytes_sent += bytes.size();
  const bool passes = !network_->tap || network_->tap(peer, outward_, channel, bytes);
  if (channel == Channel::state) {
    if (passes && bytes.size() <= kMaxDatagram) send_state(*connection, bytes);
  } else if (side.backlog + backlog_cost(bytes.size()) > options_.max_backlog_bytes) {
    overload(*connection);
  } else {
    side.backlog += backlog_cost(bytes.size());
    send_reliable(*connection, {Kind::control, peer, network_->buffers.copy(bytes)});
  }
}

void LinkEnd::close(PeerId peer) {
  std::erase(overloaded_, peer);
  LinkConnection* connection = find_open(peer);
  if (connection == nullptr) return;
  mine(*connection).phase = Phase::closing;
  send_reliable(*connection, {Kind::close, peer});
}

bool LinkEnd::closing() const {
  return std::any_of(peers_.begin(), peers_.end(),
                     [this](LinkConnection* connection) { return mine(*connection).phase == Phase::closing; });
}

std::size_t LinkEnd::max_datagram(PeerId peer) const { return find_open(peer) != nullptr ? kMaxDatagram : 0; }

std::string LinkEnd::address(PeerId peer) const {
  if (find_open(peer) == nullptr) return {};
  return outward_ == Direction::to_client ? "memory:" + std::to_string(peer) : "memory:server";
}

Time LinkEnd::silence(PeerId peer) const {
  LinkConnection* connection = find_open(peer);
  if (connection == nullptr) return {};
  note_presence(*connection);
  return std::max(now_ - mine(*connection).heard, Time{});
}

void LinkEnd::release_held(LinkConnection& connection) {
  for (LinkPacket& packet : std::exchange(mine(connection).held, {})) send_reliable(connection, std::move(packet));
}

void LinkEnd::sever() {
  forget_connects();
  for (LinkConnection* connection : peers_) {
    note_presence(*connection);
    connection->severed = true;
  }
}

void LinkEnd::forget_connects() {
  for (const auto& connection : network_->connections) {
    if (connection->server.phase == Phase::idle) connection->connect_sent = false;
  }
}

LinkConnection* LinkEnd::find_open(PeerId peer) const {
  LinkConnection* connection = network_->find(peer);
  if (connection == nullptr) return nullptr;
  const LinkSide& side = mine(*connection);
  return side.end == this && side.phase == Phase::open ? connection : nullptr;
}

void LinkEnd::send_state(LinkConnection& connection, std::span<const std::uint8_t> bytes) {
  LinkEnd* receiver = theirs(connection).end;
  if (receiver == nullptr || connection.severed) return;
  const FaultSimulator::Arrivals arrivals = mine(connection).simulator.send_datagram(now_, bytes.size());
  for (std::size_t i = 0; i < arrivals.count; ++i)
    receiver->expect({Kind::state, connection.peer, network_->buffers.copy(bytes), arrivals.times[i]});
}

void LinkEnd::send_reliable(LinkConnection& connection, LinkPacket packet) {
  LinkSide& side = mine(connection);
  LinkEnd* receiver = theirs(connection).end;
  if (receiver == nullptr || connection.severed) return;
  if (side.simulator.down()) {
    side.held.push_back(std::move(packet));
    return;
  }
  packet.due = side.simulator.send_reliable(now_, packet.bytes.size());
  receiver->expect(std::move(packet));
}

/// Sends another connect whenever the last one went unanswered, so a server may start, or find room, a little late.
void LinkEnd::dial(LinkConnection& connection) {
  LinkSide& side = connection.client;
  if (side.phase == Phase::idle) {
    side.phase = Phase::dialing;
    side.heard = now_;
    next_timeout_ = deadline(now_, options_.connect_timeout);
  }
  if (side.phase != Phase::dialing || connection.connect_sent || side.simulator.down() || network_->server == nullptr)
    return;
  connection.connect_sent = true;
  network_->server->expect({Kind::connect, connection.peer, {}, side.simulator.send_reliable(now_, 0)});
}

void LinkEnd::receive(const LinkPacket& packet, TransportListener& listener) {
  LinkConnection& connection = *network_->find(packet.peer);
  const Phase phase = mine(connection).phase;
  switch (packet.kind) {
    case Kind::state:
      state_age_ = now_ - packet.due;
      if (phase == Phase::open) listener.on_message(packet.peer, Channel::state, packet.bytes);
      break;
    case Kind::control:
      theirs(connection).backlog -= backlog_cost(packet.bytes.size());
      [[fallthrough]];
    case Kind::injected_control:
      if (phase == Phase::open) receive_control(connection, packet, listener);
      break;
    case Kind::connect:
      if (network_->server == this) accept(connection, listener);
      break;
    case Kind::accept:
      if (phase == Phase::dialing) open(connection, listener);
      break;
    case Kind::close:
      if (theirs(connection).phase == Phase::closing) theirs(connection).end->finish(connection);
      if (phase != Phase::gone) finish(connection);
      if (phase == Phase::open) listener.on_close(packet.peer, CloseReason::closed);
      if (phase == Phase::dialing) listener.on_close(packet.peer, CloseReason::unreachable);
      break;
  }
}

void LinkEnd::receive_control(LinkConnection& connection, const LinkPacket& packet, TransportListener& listener) {
  if (packet.bytes.size() > options_.max_message_bytes) {
    overload(connection);
  } else {
    listener.on_message(packet.peer, Channel::control, packet.bytes);
  }
}

void LinkEnd::accept(LinkConnection& connection, TransportListener& listener) {
  if (connection.client.phase != Phase::dialing || peers_.size() >= options_.max_peers) {
    connection.connect_sent = false;
    return;
  }
  connection.server.end = this;
  peers_.push_back(&connection);
  send_reliable(connection, {Kind::accept, connection.peer});
  open(connection, listener);
}

void LinkEnd::open(LinkConnection& connection, TransportListener& listener) {
  LinkSide& side = mine(connection);
  side.phase = Phase::open;
  side.heard = now_;
  next_timeout_ = std::min(next_timeout_, deadline(now_, options_.timeout));
  listener.on_open(connection.peer);
}

void LinkEnd::overload(LinkConnection& connection) {
  send_reliable(connection, {Kind::close, connection.peer});
  finish(connection);
  overloaded_.push_back(connection.peer);
}

void LinkEnd::finish(LinkConnection& connection) {
  note_presence(connection);
  LinkSide& side = mine(connection);
  side.phase = Phase::gone;
  side.end = nullptr;
  side.held.clear();
  std::erase(peers_, &connection);
}

void LinkEnd::check_timeouts(TransportListener& listener) {
  next_timeout_ = Time::max();
  std::vector<LinkConnection*> silent;
  for (LinkConnection* connection : peers_) {
    note_presence(*connection);
    const LinkSide& side = mine(*connection);
    const Time limit = deadline(side.heard, side.phase == Phase::dialing ? options_.connect_timeout : options_.timeout);
    if (now_ >= limit) {
      silent.push_back(connection);
    } else {
      next_timeout_ = std::min(next_timeout_, limit);
    }
  }
  for (LinkConnection* connection : silent) {
    const Phase phase = mine(*connection).phase;
    finish(*connection);
    if (phase == Phase::open) listener.on_close(connection->peer, CloseReason::timed_out);
    if (phase == Phase::dialing) listener.on_close(connection->peer, CloseReason::unreachable);
  }
}

}  // namespace tidepool::detail
