#include "server/session/handshake.hpp"

#include "common/base/text.hpp"

namespace tidepool::detail {
namespace {

std::string versions(std::uint16_t oldest, std::uint16_t newest) {
  return oldest == newest ? number(oldest) : number(oldest) + " to " + number(newest);
}

}  // namespace

std::optional<Disconnect> check_hello(const Hello& hello, const Manifest& manifest) {
  if (std::max(hello.oldest_version, kOldestProtocol) > std::min(hello.newest_version, kNewestProtocol)) {
    return Disconnect{DisconnectReason::version_mismatch,
                      "the client speaks protocol " + versions(hello.oldest_version, hello.newest_version) +
                          "; the server speaks " + versions(kOldestProtocol, kNewestProtocol)};
  }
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
