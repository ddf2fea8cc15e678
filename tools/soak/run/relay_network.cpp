// The relay damages ENet's own datagrams, so its handshake, resends and keep-alives suffer too.
#include <arpa/inet.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <map>
#include <system_error>

#include "tidepool/random.hpp"
#include "tidepool/websocket.hpp"
#include "tools/soak/run/stream_relay.hpp"

namespace tidepool::testing {
namespace {

/// Past this many, a datagram is lost, as in a router's full queue.
constexpr std::size_t kMostDelayed = 200'000;
constexpr int kMostReadsOfARoute = 1024;
/// One dial in so many is over WebSocket, so a client may also resume over the other transport.
constexpr RouteId kDialsPerWebSocket = 4;

sockaddr_in on_loopback(std::uint16_t port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return address;
}

/// A socket that relays one connection. The client and the server each take it for the other.
struct Route {
  explicit Route(int type) : socket(::socket(AF_INET, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {}
  Route(const Route&) = delete;
  Route& operator=(const Route&) = delete;
  ~Route() {
    if (socket >= 0) close(socket);
  }

  int socket;
  std::optional<StreamRelay> stream;  ///< For a WebSocket.
  std::uint16_t client_port = 0;      ///< The port of the first sender that is not the server.
  RouteFaults faults{};
  std::optional<Time> closes{};  ///< When to close a released route, by the wall clock.
};

class RelayNetwork final : public Network {
 public:
  explicit RelayNetwork(std::uint64_t seed) : random_(seed) {
    // Each connection takes two descriptors. If this fails, `dial` says so when they run out.
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
      files.rlim_cur = files.rlim_max;
      setrlimit(RLIMIT_NOFILE, &files);
    }
  }

  Result<std::unique_ptr<Transport>> listen(const TransportOptions& options) override {
    auto listener = listen_udp_and_websocket("127.0.0.1:0", "127.0.0.1:0", options);
    if (!listener) return listener.error();
    server_port_ = listener->port;
    web_port_ = listener->web_port;
    linger_ = options.timeout + std::chrono::seconds(5);
    return std::move(listener->transport);
  }

  Result<Dialled> dial(const TransportOptions& options) override {
    const bool web = ++last_route_ % kDialsPerWebSocket == 0;
    Route& route = routes_.try_emplace(last_route_, web ? SOCK_STREAM : SOCK_DGRAM).first->second;
    sockaddr_in address = on_loopback(0);
    socklen_t size = sizeof address;
    auto* general = reinterpret_cast<sockaddr*>(&address);
    if (route.socket < 0 || bind(route.socket, general, size) != 0 || getsockname(route.socket, general, &size) != 0 ||
        (web && ::listen(route.socket, 1) != 0)) {
      const Error error{ErrorCode::network, "the relay cannot open a port: " + std::generic_category().message(errno)};
      routes_.erase(last_route_);
      return error;
    }
    if (web) route.stream.emplace(route.socket, on_loopback(web_port_));
    auto transport = (web ? dial_websocket : dial_udp)("127.0.0.1:" + std::to_string(ntohs(address.sin_port)), options);
    if (transport) return Dialled{std::move(*transport), last_route_};
    routes_.erase(last_route_);
    return transport.error();
  }

  void set_faults(RouteId route, const RouteFaults& faults) override { routes_.at(route).faults = faults; }

  /// The port is held until the server has stopped sending to it, so that no other program gets its packets.
  void release(RouteId route) override {
    routes_.at(route).faults = kDeadRoute;
    routes_.at(route).closes = steady_now() + linger_;
  }

  void carry(Time now) override {
    const Time wall = steady_now();
    std::erase_if(routes_, [&](const auto& entry) { return entry.second.closes && *entry.second.closes < wall; });
    watched_.clear();
    for (const auto& [id, route] : routes_) watched_.push_back({route.socket, POLLIN, 0});
    ::poll(watched_.data(), watched_.size(), 0);
    auto watch = watched_.begin();
    for (auto& [id, route] : routes_) {
      if (route.stream) route.stream->carry(route.faults, random_, now);
      if ((watch++)->revents != 0 && !route.stream) read(id, route, now);
    }
    for (; !delayed_.empty() && delayed_.begin()->first <= now; delayed_.erase(delayed_.begin()))
      pass_on(delayed_.begin()->second);
  }

 private:
  struct Datagram {
    RouteId route;
    std::uint16_t port;
    Bytes bytes;
  };

  void read(RouteId id, Route& route, Time now) {
    for (int reads = 0; reads < kMostReadsOfARoute; ++reads) {
      sockaddr_in from{};
      socklen_t size = sizeof from;
      const ssize_t length =
          recvfrom(route.socket, buffer_.data(), buffer_.size(), 0, reinterpret_cast<sockaddr*>(&from), &size);
      if (length < 0) return;
      const std::uint16_t port = ntohs(from.sin_port);
      const bool from_server = port == server_port_;
      if (!from_server && route.client_port == 0) route.client_port = port;
      if (route.client_port == 0 || (!from_server && port != route.client_port)) continue;
      damage({id, from_server ? route.client_port : server_port_, Bytes(buffer_.begin(), buffer_.begin() + length)},
             from_server ? route.faults.to_client : route.faults.to_server, now);
    }
  }

  void damage(Datagram datagram, const LinkFaults& faults, Time now) {
    if (faults.mtu != 0 && datagram.bytes.size() > faults.mtu) return;
    if (random_.chance(faults.loss) || delayed_.size() >= kMostDelayed) return;
    const auto arrival = [&] {
      const Time held = random_.chance(faults.reordering) ? faults.reorder_delay : Time();
      return now + faults.delay + held + std::chrono::duration_cast<Time>(faults.jitter * random_.unit());
    };
    if (random_.chance(faults.duplication)) delayed_.emplace(arrival(), datagram);
    delayed_.emplace(arrival(), std::move(datagram));
  }

  /// A send that fails counts as one more lost packet.
  void pass_on(const Datagram& datagram) const {
    const auto route = routes_.find(datagram.route);
    if (route == routes_.end() || route->second.closes) return;
    const sockaddr_in to = on_loopback(datagram.port);
    sendto(route->second.socket, datagram.bytes.data(), datagram.bytes.size(), 0,
           reinterpret_cast<const sockaddr*>(&to), sizeof to);
  }

  Random random_;
  std::uint16_t server_port_ = 0, web_port_ = 0;
  Time linger_{};
  RouteId last_route_ = 0;
  std::map<RouteId, Route> routes_;
  std::multimap<Time, Datagram> delayed_;
  std::vector<pollfd> watched_;
  std::array<std::uint8_t, 4096> buffer_{};
};

}  // namespace

std::unique_ptr<Network> make_relay_network(std::uint64_t seed) { return std::make_unique<RelayNetwork>(seed); }

}  // namespace tidepool::testing
