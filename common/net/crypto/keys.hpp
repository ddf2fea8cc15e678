// Key pairs, and the keys that a `ServerKey` stands for.
#pragma once

#include <optional>

#include "common/codec/bits.hpp"
#include "tidepool/token.hpp"

namespace tidepool::detail {

/// Before any other call into libsodium. Safe on any thread, any number of times.
void start_sodium();

using PublicKey = std::array<std::uint8_t, 32>;

/// X25519.
struct KeyPair {
  static KeyPair generate();

  PublicKey public_key{};
  Secret secret{};
};

/// What the server proves itself with. Its tokens carry the public half.
KeyPair identity_of(const ServerKey& key);
/// What the claims of its tokens are encrypted with.
Secret claims_key_of(const ServerKey& key);
/// Reads what `ServerKey::public_key` gave.
std::optional<PublicKey> read_public_key(std::string_view hex);

}  // namespace tidepool::detail
