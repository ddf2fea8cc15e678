#include "tests/bench/staged_transport.hpp"

#include <string_view>

namespace tidepool::bench {

StagedTransport::StagedTransport(std::unique_ptr<Transport> network, RecordedInput& recording)
    : network_(std::move(network)), recording_(recording) {
  // Room for a busy tick, so that the queue's growth is not taken for the server's.
  out_.reserve(1 << 12, 1 << 20);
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
  in_.drain([&](const CallQueue::Call& entry, std::span<const std::uint8_t> bytes) {
    if (entry.kind == Kind::open) listener.on_open(entry.peer);
    if (entry.kind == Kind::message) listener.on_message(entry.peer, entry.channel, bytes);
    if (entry.kind == Kind::close) listener.on_close(entry.peer, entry.reason);
  });
}

void StagedTransport::give_out() {
  out_.drain([&](const CallQueue::Call& entry, std::span<const std::uint8_t> bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    sent_hash_ = 31 * sent_hash_ + std::hash<std::string_view>()(text) + entry.peer;
    if (network_ && entry.kind == Kind::message) network_->send(entry.peer, entry.channel, bytes);
    if (network_ && entry.kind == Kind::close) network_->close(entry.peer);
  });
  if (network_) network_->flush();
}

}  // namespace tidepool::bench
