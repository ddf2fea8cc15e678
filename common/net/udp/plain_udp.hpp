// ENet with no encryption. `listen_udp` and `dial_udp` wrap these.
#pragma once

#include "tidepool/udp.hpp"

namespace tidepool::detail {

Result<UdpListener> listen_plain_udp(std::string_view address, const TransportOptions& options = {});
Result<std::unique_ptr<Transport>> dial_plain_udp(std::string_view address, const TransportOptions& options = {});

}  // namespace tidepool::detail
