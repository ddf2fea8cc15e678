// Opens the ports at which players join.
#pragma once

#include "server/host/flags.hpp"
#include "tidepool/settings.hpp"
#include "tidepool/websocket.hpp"

namespace tidepool::detail {

/// UDP, and with `--web` the web port too. Errors name the flag. `log` must outlive the transport.
Result<WebListener> open_ports(const ServerSettings& settings, const Flags& flags, const Log& log);
/// Says where they are. Scripts wait for its last line.
void log_ports(const WebListener& ports, const Flags& flags, const Log& log);

}  // namespace tidepool::detail
