// The second process of a run over UDP: the SDK's clients and bare ENet's, in step with the server's ticks.
#pragma once

#include <sys/types.h>

#include "tests/bench/bare_enet.hpp"
#include "tests/bench/trace_run.hpp"

namespace tidepool::bench {

class UdpClients {
 public:
  /// One tick of the server.
  struct Turn {
    Time now{};
    std::uint16_t port = 0, bare_port = 0;
    bool joining = false, measured = false, last = false;
  };
  struct Answer {
    bool seated = false;
    MirrorFigures figures{};
  };
  struct Named {
    std::uint32_t trace_id = 0;
    ActorId actor{};
  };

  /// Forks. If that fails, so does `play`.
  explicit UdpClients(const ReplayOptions& options);
  UdpClients(const UdpClients&) = delete;
  UdpClients& operator=(const UdpClients&) = delete;
  ~UdpClients();

  /// Waits while they poll. `born` are the tick's new actors, and bare ENet's clients send `answers`.
  Result<Answer> play(const Turn& turn, std::span<const Named> born, std::span<const PacketShape> answers) const;

 private:
  int socket_ = -1;
  pid_t child_ = -1;
};

}  // namespace tidepool::bench
