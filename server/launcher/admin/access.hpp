// Who may make which admin call. docs/admin.md gives the rules and their reasons.
#pragma once

#include <optional>

#include "server/launcher/admin/http.hpp"

namespace tidepool::detail {

enum class Access : std::uint8_t {
  health,  ///< Anyone.
  page,    ///< As `read`, but a link on another site may lead to it.
  read,    ///< This machine, or whoever has the token.
  change,  ///< Whoever has the token.
};

/// A name or address of this machine alone, with or without a port.
bool is_loopback_host(std::string_view host);

/// Nothing if the call may go on. `token` is empty on a server that has none.
std::optional<HttpResponse> refusal_of(const HttpRequest& request, Access access, const std::string& token);

}  // namespace tidepool::detail
