// A UDP datagram, through the filter that runs before ENet. No socket is opened.
#include <array>

#include "common/net/udp/datagram_filter.hpp"
#include "tests/fuzz/target.hpp"

namespace tidepool::fuzz {
namespace {

bool run_datagram(Data input) {
  static ENetHost host{};
  std::array<ENetChannel, 2> channels{};
  std::array<ENetPeer, 2> peers{};
  for (ENetPeer& peer : peers) peer.host = &host;
  peers[0].channels = channels.data();
  peers[0].channelCount = channels.size();
  host.peers = peers.data();
  host.peerCount = peers.size();
  host.maximumPacketSize = 8192;

  Bytes bytes(input.begin(), input.end());
  const std::size_t size = detail::filter_datagram(host, {}, bytes).size;
  require(size <= input.size(), "filtering adds nothing");
  bytes.resize(size);
  require(detail::filter_datagram(host, {}, bytes).size == size, "what has passed the screen passes it again");
  return size == input.size();
}

std::vector<Bytes> datagram_seeds() {
  Bytes connect{0x8f, 0xff, 0, 0, 0x82, 0xff, 0, 1};
  connect.resize(sizeof(ENetProtocolHeader) + sizeof(ENetProtocolConnect), 1);
  const Bytes acknowledge_reliable_unsequenced{0x80, 0, 0, 0, 1, 0,    0, 1, 0, 1, 0, 0, 0x86, 0, 0,
                                               1,    0, 2, 7, 7, 0x49, 1, 0, 0, 0, 1, 0, 1,    7};
  const Bytes fragment{0, 0, 0x88, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0, 0, 7};
  return {connect, acknowledge_reliable_unsequenced, fragment};
}

const Registration kDatagrams({"datagrams", run_datagram, datagram_seeds, 20'000});

}  // namespace
}  // namespace tidepool::fuzz
