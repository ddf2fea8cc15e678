// The network between the soak's clients and its server, which loses, delays and reorders packets.
#pragma once

#include <memory>

#include "tidepool/link_faults.hpp"
#include "tidepool/result.hpp"
#include "tidepool/transport.hpp"

namespace tidepool::testing {

/// Identifies one connection.
using RouteId = std::uint64_t;

struct RouteFaults {
  LinkFaults to_client{};
  LinkFaults to_server{};
};

inline constexpr RouteFaults kDeadRoute{{.loss = 1}, {.loss = 1}};

/// It must outlive the transports that it gives.
class Network {
 public:
  struct Dialled {
    std::unique_ptr<Transport> transport{};
    RouteId route = 0;
  };

  virtual ~Network() = default;

  /// Call it once, before any `dial`.
  virtual Result<std::unique_ptr<Transport>> listen(const TransportOptions& options) = 0;
  virtual Result<Dialled> dial(const TransportOptions& options) = 0;
  virtual void set_faults(RouteId route, const RouteFaults& faults) = 0;
  /// Call it when the route's client is about to be destroyed. The route carries nothing more.
  virtual void release(RouteId route) = 0;
  /// Delivers the packets that are due. Call it after the server has sent, and again after the clients have.
  virtual void carry(Time now) = 0;
};

std::unique_ptr<Network> make_memory_network(std::uint64_t seed);
/// UDP and WebSocket on loopback, with a relay in between that has a port for each connection. It ignores
/// `bytes_per_second`.
std::unique_ptr<Network> make_relay_network(std::uint64_t seed);

}  // namespace tidepool::testing
