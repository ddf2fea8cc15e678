// Key pairs, and the keys that are derived from a `ServerKey`.
#pragma once

#include <optional>

#include "common/codec/bits.hpp"
#include "tidepool/token.hpp"

namespace tidepool::detail {

/// Call it before any other use of libsodium. It is safe on any thread, any number of times.
void start_sodium();

using PublicKey = std::array<std::uint8_t, 32>;

/// X25519.
struct KeyPair {
  static KeyPair generate();

  PublicKey public_key{};
  Secret secret{};
};

/// The key pair with which the server proves its identity. Its tokens carry the public key.
KeyPair identity_of(const ServerKey& key);
/// The key that encrypts the claims in the server's tokens.
Secret claims_key_of(const ServerKey& key);
/// Reads what `ServerKey::public_key` gave.
std::optional<PublicKey> read_public_key(std::string_view hex);

}  // namespace tidepool::detail
