#include "server/network/queued_transport.hpp"

#include <utility>

#include "tidepool/network_thread.hpp"
#include "tidepool/result.hpp"

namespace tidepool {
namespace detail {

const QueuedTransport::Peer& QueuedTransport::find(PeerId peer) const {
  static const Peer kClosed;
  const auto found = peers_.find(peer);
  return found != peers_.end() ? found->second : kClosed;
}

void QueuedTransport::poll(Time /*now*/, TransportListener& listener) {
  polled_ = steady_now();
  network_->collect(*mailbox_, inbound_);
  if (std::exchange(starts_, false)) network_->start(mailbox_);
  inbound_.drain([&](const CallQueue::Call& call, std::span<const std::uint8_t> bytes) {
    if (call.kind == CallQueue::Kind::open) {
      peers_[call.peer] = {
          .heard = call.arrived, .max_datagram = call.max_datagram, .address = {bytes.begin(), bytes.end()}};
      return listener.on_open(call.peer);
    }
    // This side may have closed it since.
    const auto found = peers_.find(call.peer);
    if (found == peers_.end()) return;
    if (call.kind == CallQueue::Kind::close) {
      peers_.erase(found);
      return listener.on_close(call.peer, call.reason);
    }
    found->second.heard = std::max(found->second.heard, call.arrived);
    if (call.channel == Channel::state) found->second.state_arrived = call.arrived;
    if (call.kind == CallQueue::Kind::message) listener.on_message(call.peer, call.channel, bytes);
  });
}

}  // namespace detail

std::unique_ptr<Transport> on_network_thread(std::unique_ptr<Transport> listener, Time timeout) {
  if (!listener) detail::fail("a null transport cannot be put on a thread");
  return std::make_unique<detail::QueuedTransport>(
      std::make_shared<detail::NetworkThread>(std::move(listener), timeout),
      /*starts=*/true);
}

}  // namespace tidepool
