#include "tidepool/memory_link.hpp"

#include <algorithm>
#include <utility>

#include "common/net/memory/link_end.hpp"
#include "common/net/memory/network.hpp"

namespace tidepool {

using detail::LinkConnection;
using detail::LinkEnd;
using detail::LinkPacket;

MemoryLink::MemoryLink(std::uint64_t seed) : network_(std::make_shared<Network>(seed)) {}

std::unique_ptr<Transport> MemoryLink::listen(const TransportOptions& options) {
  return std::make_unique<LinkEnd>(network_, options);
}

MemoryLink::ClientEnd MemoryLink::dial(const LinkFaults& faults, const TransportOptions& options) {
  const PeerId peer = network_->connections.size() + 1;
  network_->connections.push_back(std::make_unique<LinkConnection>(peer, network_->seeds));
  set_faults(peer, faults);
  return {std::make_unique<LinkEnd>(network_, options, *network_->connections.back()), peer};
}

void MemoryLink::set_faults(PeerId client, Direction direction, const LinkFaults& faults) {
  LinkConnection* connection = network_->find(client);
  if (connection == nullptr) return;
  note_presence(*connection);
  detail::LinkSide& sender = connection->sender(direction);
  sender.simulator.set_faults(faults);
  if (sender.end != nullptr) sender.end->release_held(*connection);
}

void MemoryLink::set_faults(PeerId client, const LinkFaults& both_ways) {
  set_faults(client, Direction::to_client, both_ways);
  set_faults(client, Direction::to_server, both_ways);
}

void MemoryLink::set_tap(Tap tap) { network_->tap = std::move(tap); }

void MemoryLink::inject(PeerId client, Direction direction, Channel channel, std::span<const std::uint8_t> bytes) {
  LinkConnection* connection = network_->find(client);
  LinkEnd* receiver = connection != nullptr ? connection->receiver(direction).end : nullptr;
  if (receiver == nullptr) return;
  // The later of the two clocks keeps its place among packets sent with no delay.
  const LinkEnd* sender = connection->sender(direction).end;
  const Time due = sender != nullptr ? std::max(sender->now(), receiver->now()) : receiver->now();
  const auto kind = channel == Channel::state ? LinkPacket::Kind::state : LinkPacket::Kind::injected_control;
  receiver->expect({kind, client, network_->buffers.copy(bytes), due});
}

std::uint64_t MemoryLink::bytes_sent(PeerId client, Direction direction) const {
  LinkConnection* connection = network_->find(client);
  return connection != nullptr ? connection->sender(direction).bytes_sent : 0;
}

}  // namespace tidepool
