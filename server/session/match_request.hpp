// Reads from a client's first message which match it is for, on a server that hosts many.
#pragma once

#include "common/protocol/control.hpp"
#include "server/session/token_validator.hpp"

namespace tidepool::detail {

inline constexpr const char* kDefaultMatch = "default";
/// The host and its matches use the same words, so that nobody can probe for a match's name.
inline constexpr const char* kNoSuchSession =
    "the server has no such session: it has ended, or the server has restarted";

struct MatchRequest {
  std::string match{};  ///< Empty if it may enter none.
  /// Why it may not start that match. A match that is running judges its clients itself, since one may be returning.
  std::optional<Disconnect> refusal{};
};

/// The refusal of a hello of another protocol version.
std::optional<Disconnect> check_version(const Hello& hello);

/// Safe on any bytes. `options` are those of each match.
MatchRequest read_match_request(ByteView message, ControlCodec& codec, const ServerOptions& options);

}  // namespace tidepool::detail
