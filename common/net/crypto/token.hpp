// The parts of a connect token. Each reader is safe on any bytes.
#pragma once

#include <optional>

#include "common/net/crypto/keys.hpp"

namespace tidepool::detail {

/// A token as its client sees it.
struct TokenParts {
  PublicKey server{};  ///< The private token is sent only to a server that proves it has this key.
  std::vector<std::uint8_t> private_token{};  ///< The claims, encrypted for the server.
};

std::string write_token(const TokenParts& parts);
/// Fails as `check_token_text` does.
Result<TokenParts> read_token(std::string_view text);

/// The private part of a token, once the server has decrypted it.
struct PrivateToken {
  using Id = std::array<std::uint8_t, 24>;

  Id id{};  ///< Its random nonce.
  TokenClaims claims{};
};

/// Returns nothing unless the bytes were encrypted with that key and are unchanged.
std::optional<PrivateToken> decrypt_private_token(ByteView bytes, const Secret& claims_key);
/// Parses decrypted claims. Returns nothing if they are malformed or beyond their limits.
std::optional<TokenClaims> read_claims(ByteView bytes);

}  // namespace tidepool::detail
