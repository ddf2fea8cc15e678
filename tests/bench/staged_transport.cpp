#include "tests/bench/staged_transport.hpp"

namespace tidepool::bench {

void StagedTransport::poll(Time /*now*/, TransportListener& listener) {
  in_.drain([&](const Entry& entry, std::span<const std::uint8_t> bytes) {
    if (entry.call == Call::open) listener.on_open(entry.peer);
    if (entry.call == Call::message) listener.on_message(entry.peer, entry.channel, bytes);
    if (entry.call == Call::close) listener.on_close(entry.peer, entry.reason);
  });
}

void StagedTransport::give_out() {
  out_.drain([&](const Entry& entry, std::span<const std::uint8_t> bytes) {
    if (entry.call == Call::message) network_->send(entry.peer, entry.channel, bytes);
    if (entry.call == Call::close) network_->close(entry.peer);
  });
  network_->flush();
}

}  // namespace tidepool::bench
