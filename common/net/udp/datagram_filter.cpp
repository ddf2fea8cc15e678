#include "common/net/udp/datagram_filter.hpp"

#include <cstring>

#include "common/net/udp/peer_slot.hpp"

namespace tidepool::detail {
namespace {

struct EnetCommand {
  ENetProtocol fields{};
  int number = ENET_PROTOCOL_COMMAND_NONE;
  std::size_t size = 0;  ///< Including its data. Zero if the command is incomplete.
};

EnetCommand read_command(std::span<const std::uint8_t> bytes) {
  EnetCommand command;
  std::memcpy(&command.fields, bytes.data(), std::min(bytes.size(), sizeof command.fields));
  command.number = command.fields.header.command & ENET_PROTOCOL_COMMAND_MASK;
  if (command.number >= ENET_PROTOCOL_COMMAND_COUNT) return {};
  command.size = enet_protocol_command_size(command.fields.header.command);
  const auto add_data = [&](int number, enet_uint16 length) {
    if (command.number == number) command.size += ENET_NET_TO_HOST_16(length);
  };
  add_data(ENET_PROTOCOL_COMMAND_SEND_RELIABLE, command.fields.sendReliable.dataLength);
  add_data(ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE, command.fields.sendUnreliable.dataLength);
  add_data(ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED, command.fields.sendUnsequenced.dataLength);
  add_data(ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, command.fields.sendFragment.dataLength);
  add_data(ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT, command.fields.sendFragment.dataLength);
  return command.size <= bytes.size() ? command : EnetCommand();
}

/// ENet would keep 28,000 of them, however small, and counts only their data against `maximumWaitingData`.
bool within_window(const ENetPeer& peer, enet_uint16 sequence) {
  if (peer.channelCount == 0) return true;  // It is disconnecting, and keeps none.
  const auto ahead = static_cast<enet_uint16>(ENET_NET_TO_HOST_16(sequence) -
                                              peer.channels[kControlChannel].incomingReliableSequenceNumber);
  return ahead >= 0x8000 || ahead <= kMaxEarlyCommands + peer.host->maximumPacketSize / kFragmentBytes;
}

bool may_pass(const ENetPeer& peer, const EnetCommand& command) {
  // Until it is answered, ENet would take what was meant for the last socket that had this port.
  if (peer.state == ENET_PEER_STATE_CONNECTING) {
    return command.number == ENET_PROTOCOL_COMMAND_VERIFY_CONNECT &&
           command.fields.verifyConnect.connectID == peer.connectID;
  }
  const ENetProtocolCommandHeader header = command.fields.header;
  const ENetProtocolSendFragment fragment = command.fields.sendFragment;
  switch (command.number) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
      return header.channelID == kControlChannel && within_window(peer, header.reliableSequenceNumber);
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
      // ENet 1.3.17 takes a bit for each piece that is claimed: 128 KiB for a message of one byte.
      return header.channelID == kControlChannel && within_window(peer, fragment.startSequenceNumber) &&
             ENET_NET_TO_HOST_32(fragment.fragmentCount) <=
                 ENET_NET_TO_HOST_32(fragment.totalLength) / kMinDatagram + 1;
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
      return header.channelID == kStateChannel;
    // Tidepool sends neither, and ENet queues empty ones without limit behind a reliable one that never comes.
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT:
      return false;
    default:
      return true;
  }
}

/// Null unless the header names a connection of that address.
const ENetPeer* sender_of(const ENetHost& host, const ENetAddress& from, unsigned bits) {
  const std::size_t index = bits & ENET_PROTOCOL_MAXIMUM_PEER_ID;
  if (index >= host.peerCount) return nullptr;
  const ENetPeer& peer = host.peers[index];
  const bool known = peer.address.host == from.host && peer.address.port == from.port;
  const unsigned session = (bits & ENET_PROTOCOL_HEADER_SESSION_MASK) >> ENET_PROTOCOL_HEADER_SESSION_SHIFT;
  // A dialling side learns its session from the answer.
  const bool answered = peer.outgoingPeerID < ENET_PROTOCOL_MAXIMUM_PEER_ID;
  return known && (!answered || peer.incomingSessionID == session) ? &peer : nullptr;
}

}  // namespace

FilterResult filter_datagram(const ENetHost& host, const ENetAddress& from, std::span<std::uint8_t> datagram) {
  if (datagram.size() < sizeof(ENetProtocolHeader) + 2) return {};
  const unsigned bits = unsigned{datagram[0]} << 8U | datagram[1];
  if ((bits & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) != 0) return {};
  const std::size_t first = (bits & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0 ? sizeof(ENetProtocolHeader)
                                                                              : offsetof(ENetProtocolHeader, sentTime);
  if ((bits & ENET_PROTOCOL_MAXIMUM_PEER_ID) == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
    const EnetCommand command = read_command(datagram.subspan(first));
    if (command.number != ENET_PROTOCOL_COMMAND_CONNECT) return {};
    return {.size = first + command.size, .connect_id = enet_uint32{command.fields.connect.connectID}};
  }
  const ENetPeer* peer = sender_of(host, from, bits);
  if (peer == nullptr) return {};

  FilterResult filtered{.size = first};
  for (std::size_t at = first; at < datagram.size();) {
    const EnetCommand command = read_command(datagram.subspan(at));
    if (command.size == 0) break;
    if (command.number == ENET_PROTOCOL_COMMAND_SEND_FRAGMENT &&
        ENET_NET_TO_HOST_32(command.fields.sendFragment.totalLength) > host.maximumPacketSize) {
      return {.oversize = peer};
    }
    if (may_pass(*peer, command)) {
      if (filtered.size != at) std::memmove(&datagram[filtered.size], &datagram[at], command.size);
      filtered.size += command.size;
      if (command.number == ENET_PROTOCOL_COMMAND_DISCONNECT) filtered.leaving = peer;
      if (command.number == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) filtered.with_state = peer;
    }
    at += command.size;
  }
  return filtered.size > first ? filtered : FilterResult();
}

}  // namespace tidepool::detail
