// The two messages in which a connection's keys are agreed. Each function is safe on any bytes.
#pragma once

#include <variant>

#include "common/net/crypto/cipher.hpp"

namespace tidepool::detail {

/// The client's first message. `ephemeral` is for this connection alone.
std::vector<std::uint8_t> make_offer(const KeyPair& ephemeral);

struct OfferOutcome {
  std::vector<std::uint8_t> answer{};
  std::optional<SessionKeys> keys{};  ///< Unset if the bytes were not a valid offer.
};

/// On the server. The keys are new each time, even for the same offer.
OfferOutcome answer_offer(ByteView offer, const KeyPair& identity);

struct Agreement {
  SessionKeys keys{};
  PublicKey server{};  ///< The server has proved that it has the matching secret key.
};

/// On the client. Fails with `incompatible` or `tampered`.
std::variant<Agreement, CloseReason> take_answer(ByteView answer, const KeyPair& ephemeral);

}  // namespace tidepool::detail
