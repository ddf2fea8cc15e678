#include "tests/bench/staged_transport.hpp"

#include <string_view>

namespace tidepool::bench {

StagedTransport::StagedTransport(std::unique_ptr<Transport> network, RecordedInput& recording)
    : network_(std::move(network)), recording_(recording) {
  out_.reserve();
}

void StagedTransport::take_in(Time now) {
  if (network_) {
    network_->poll(now, *this);
    recording_.ticks.push_back(in_);
  } else {
    in_ = recording_.ticks.at(played_++);
  }
}

void StagedTransport::poll(Time /*now*/, TransportListener& listener) {
  in_.drain([&](const CallQueue::Entry& entry, std::span<const std::uint8_t> bytes) {
    if (entry.call == Call::open) listener.on_open(entry.peer);
    if (entry.call == Call::message) listener.on_message(entry.peer, entry.channel, bytes);
    if (entry.call == Call::close) listener.on_close(entry.peer, entry.reason);
  });
}

void StagedTransport::give_out() {
  out_.drain([&](const CallQueue::Entry& entry, std::span<const std::uint8_t> bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    sent_hash_ = 31 * sent_hash_ + std::hash<std::string_view>()(text) + entry.peer;
    if (network_ && entry.call == Call::message) network_->send(entry.peer, entry.channel, bytes);
    if (network_ && entry.call == Call::close) network_->close(entry.peer);
  });
  if (network_) network_->flush();
}

}  // namespace tidepool::bench
