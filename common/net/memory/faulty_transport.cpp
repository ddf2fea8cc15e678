#include "common/net/memory/faulty_transport.hpp"

namespace tidepool::detail {
namespace {

LinkPacket::Kind kind_for(Channel channel) {
  return channel == Channel::state ? LinkPacket::Kind::state : LinkPacket::Kind::control;
}

Channel channel_for(const LinkPacket& packet) {
  return packet.kind == LinkPacket::Kind::state ? Channel::state : Channel::control;
}

}  // namespace

FaultyTransport::~FaultyTransport() { send_all(); }

void FaultyTransport::set_faults(const LinkFaults& faults) {
  faulty_ = faults != LinkFaults();
  for (DelayLine* line : {&in_, &out_}) {
    line->simulator.set_faults(faults);
    for (const LinkPacket& packet : std::exchange(line->held, {})) delay(*line, packet.kind, packet.peer, packet.bytes);
  }
}

void FaultyTransport::delay(DelayLine& line, LinkPacket::Kind kind, PeerId peer,
                            std::span<const std::uint8_t> bytes) const {
  LinkPacket packet{kind, peer, {bytes.begin(), bytes.end()}};
  FaultSimulator::Arrivals arrivals;
  if (kind == LinkPacket::Kind::state) {
    arrivals = line.simulator.send_datagram(now_, bytes.size());
  } else if (line.simulator.down()) {
    line.held.push_back(packet);
  } else {
    arrivals = {1, {line.simulator.send_reliable(now_, bytes.size())}};
  }
  for (std::size_t i = 0; i < arrivals.count; ++i) {
    packet.due = arrivals.times[i];
    line.queue.push(packet);
  }
}

void FaultyTransport::send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) {
  if (clear(out_)) {
    real_->send(peer, channel, bytes);
  } else {
    delay(out_, kind_for(channel), peer, bytes);
  }
}

void FaultyTransport::send_due(Time now) {
  while (const auto packet = out_.queue.pop(now, out_.queue.pushed()))
    real_->send(packet->peer, channel_for(*packet), packet->bytes);
}

void FaultyTransport::send_all() {
  set_faults({});
  send_due(Time::max());
}

void FaultyTransport::close(PeerId peer) {
  send_all();
  real_->close(peer);
  closed_ = true;
}

Time FaultyTransport::silence(PeerId peer) const { return std::max(real_->silence(peer), now_ - up_until_); }

void FaultyTransport::on_open(PeerId peer) {
  closed_ = false;
  if (clear(in_))
    listener_->on_open(peer);
  else
    delay(in_, LinkPacket::Kind::accept, peer, {});
}

void FaultyTransport::on_message(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) {
  if (clear(in_))
    listener_->on_message(peer, channel, bytes);
  else
    delay(in_, kind_for(channel), peer, bytes);
}

void FaultyTransport::on_close(PeerId peer, CloseReason reason) {
  if (clear(in_))
    listener_->on_close(peer, reason);
  else
    delay(in_, LinkPacket::Kind::close, peer, std::array{static_cast<std::uint8_t>(reason)});
}

void FaultyTransport::poll(Time now, TransportListener& listener) {
  now_ = now;
  if (!in_.simulator.down()) up_until_ = now;
  listener_ = &listener;
  send_due(now);
  real_->poll(now, *this);
  while (const auto packet = in_.queue.pop(now, in_.queue.pushed())) {
    if (closed_) continue;
    if (packet->kind == LinkPacket::Kind::accept) {
      listener.on_open(packet->peer);
    } else if (packet->kind == LinkPacket::Kind::close) {
      listener.on_close(packet->peer, static_cast<CloseReason>(packet->bytes[0]));
    } else {
      listener.on_message(packet->peer, channel_for(*packet), packet->bytes);
    }
  }
}

}  // namespace tidepool::detail
