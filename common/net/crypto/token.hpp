// The inside of a connect token. Each reader is safe on any bytes.
#pragma once

#include <optional>

#include "common/net/crypto/keys.hpp"

namespace tidepool::detail {

/// What a client can make of its token.
struct TokenParts {
  PublicKey server{};                ///< Only a server that proves it has this key is shown the pass.
  std::vector<std::uint8_t> pass{};  ///< The encrypted claims.
};

std::string write_token(const TokenParts& parts);
/// Fails as `check_token_text` does.
Result<TokenParts> read_token(std::string_view text);

/// What a server makes of a pass.
struct Pass {
  using Id = std::array<std::uint8_t, 24>;

  Id id{};  ///< Its random nonce.
  TokenClaims claims{};
};

/// Nothing unless it was made with that key, and is as it was made.
std::optional<Pass> open_pass(ByteView bytes, const Secret& claims_key);
/// The decrypted claims. Nothing if they are malformed or beyond their limits.
std::optional<TokenClaims> read_claims(ByteView bytes);

}  // namespace tidepool::detail
