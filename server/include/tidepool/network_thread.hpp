// Moves a server's system calls and encryption off the game's thread.
#pragma once

#include <memory>

#include "tidepool/transport.hpp"

namespace tidepool {

/// Wraps a listener that has not been polled, and runs it on a thread of its own from the first `poll` on. That thread
/// reads every 2 ms, and sends at each `flush`. It goes by the wall clock, so it is not for a `MemoryLink`. If nothing
/// polls for `timeout`, it closes every connection.
std::unique_ptr<Transport> on_network_thread(std::unique_ptr<Transport> listener,
                                             Time timeout = TransportOptions().timeout);

}  // namespace tidepool
