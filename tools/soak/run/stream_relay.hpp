// Relays one TCP connection on loopback, and gives it the delays that a bad link would.
#pragma once

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <deque>

#include "tidepool/random.hpp"
#include "tidepool/value.hpp"
#include "tools/soak/run/network.hpp"

namespace tidepool::testing {

/// TCP sends a lost packet again, so loss is a delay for it and for all that follows. A dead link carries nothing.
class StreamRelay {
 public:
  /// `listening` is the socket at which the client will connect.
  StreamRelay(int listening, const sockaddr_in& server) : listening_(listening), server_(server) {}
  StreamRelay(const StreamRelay&) = delete;
  StreamRelay& operator=(const StreamRelay&) = delete;
  ~StreamRelay() {
    for (const int each : {up_.from, down_.from}) {
      if (each >= 0) close(each);
    }
  }

  void carry(const RouteFaults& faults, Random& random, Time now) {
    if (up_.from < 0 && (faults.to_server.loss >= 1 || !connect_both())) return;
    carry(up_, down_.from, faults.to_server, random, now);
    carry(down_, up_.from, faults.to_client, random, now);
  }

 private:
  static constexpr std::size_t kMostChunks = 256;

  struct Way {
    int from = -1;
    std::deque<std::pair<Time, Bytes>> chunks{};  ///< An empty one is the end of the stream.
    bool ended = false;
  };

  bool connect_both() {
    up_.from = accept4(listening_, nullptr, nullptr, SOCK_CLOEXEC);
    if (up_.from < 0) return false;
    down_.from = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const int yes = 1;
    for (const int each : {up_.from, down_.from}) setsockopt(each, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    return connect(down_.from, reinterpret_cast<const sockaddr*>(&server_), sizeof server_) == 0;
  }

  static void carry(Way& way, int to, const LinkFaults& faults, Random& random, Time now) {
    if (faults.loss >= 1) return;
    std::array<std::uint8_t, 16384> buffer;
    while (!way.ended && way.chunks.size() < kMostChunks) {
      const ssize_t length = recv(way.from, buffer.data(), buffer.size(), MSG_DONTWAIT);
      if (length < 0 && errno == EAGAIN) break;
      way.ended = length <= 0;
      const Time delay = faults.delay * (random.chance(faults.loss) ? 3 : 1);
      way.chunks.emplace_back(now + delay + std::chrono::duration_cast<Time>(faults.jitter * random.unit()),
                              Bytes(buffer.begin(), buffer.begin() + std::max<ssize_t>(length, 0)));
    }
    for (; !way.chunks.empty() && way.chunks.front().first <= now; way.chunks.pop_front()) {
      Bytes& bytes = way.chunks.front().second;
      if (bytes.empty()) shutdown(to, SHUT_WR);
      const ssize_t taken = send(to, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      if (taken < 0 && errno != EAGAIN) continue;
      bytes.erase(bytes.begin(), bytes.begin() + std::max<ssize_t>(taken, 0));
      if (!bytes.empty()) break;
    }
  }

  int listening_;
  sockaddr_in server_;
  Way up_, down_;
};

}  // namespace tidepool::testing
