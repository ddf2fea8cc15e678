#include "server/session/handshake.hpp"

#include "common/base/text.hpp"

namespace tidepool::detail {

std::optional<Disconnect> check_version(const Hello& hello) {
  if (hello.version == kProtocolVersion) return {};
  return Disconnect{DisconnectReason::version_mismatch, "the client speaks protocol " + number(hello.version) +
                                                            "; the server speaks " + number(kProtocolVersion)};
}

std::optional<Disconnect> check_hello(const Hello& hello, const Manifest& manifest) {
  if (!manifest.build.empty() && hello.build != manifest.build) {
    return Disconnect{DisconnectReason::build_mismatch,
                      "the client is build " + quote(hello.build) + "; the server is build " + quote(manifest.build)};
  }
  if (hello.payload.size() > kMaxPayloadBytes) {
    return Disconnect{DisconnectReason::bad_message, "the payload is over " + number(kMaxPayloadBytes) + " bytes"};
  }
  return {};
}

}  // namespace tidepool::detail
