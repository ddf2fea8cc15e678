#include "tidepool/memory_link.hpp"
#include "tools/soak/run/network.hpp"

namespace tidepool::testing {
namespace {

class MemoryNetwork final : public Network {
 public:
  explicit MemoryNetwork(std::uint64_t seed) : link_(seed) {}

  Result<std::unique_ptr<Transport>> listen(const TransportOptions& options) override { return link_.listen(options); }
  Result<Dialled> dial(const TransportOptions& options) override {
    auto [transport, peer] = link_.dial({}, options);
    return Dialled{std::move(transport), peer};
  }
  void set_faults(RouteId route, const RouteFaults& faults) override {
    link_.set_faults(route, Direction::to_client, faults.to_client);
    link_.set_faults(route, Direction::to_server, faults.to_server);
  }
  void release(RouteId route) override { set_faults(route, kDeadRoute); }
  void carry(Time /*now*/) override {}

 private:
  MemoryLink link_;
};

}  // namespace

std::unique_ptr<Network> make_memory_network(std::uint64_t seed) { return std::make_unique<MemoryNetwork>(seed); }

}  // namespace tidepool::testing
