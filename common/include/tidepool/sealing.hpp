// Encrypts and authenticates all that a transport carries. `listen_udp` and `dial_udp` do this already.
#pragma once

#include <cstddef>
#include <memory>

#include "tidepool/transport.hpp"

namespace tidepool {

/// The bytes that encryption adds to a message of each channel.
inline constexpr std::size_t kSealedControlBytes = 16, kSealedStateBytes = 19;

/// Each wraps a transport that has not been polled, and both ends must be wrapped. A peer opens once keys are agreed,
/// which takes one round trip more, and at most `connect_timeout` of the time given to `poll`. The wrapped transport's
/// limits apply to the encrypted sizes.
std::unique_ptr<Transport> seal_listener(std::unique_ptr<Transport> plain,
                                         Time connect_timeout = TransportOptions().connect_timeout);
std::unique_ptr<Transport> seal_dialer(std::unique_ptr<Transport> plain,
                                       Time connect_timeout = TransportOptions().connect_timeout);

}  // namespace tidepool
