// Encrypts and decrypts the messages of one connection, with ChaCha20-Poly1305.
#pragma once

#include <optional>

#include "common/net/crypto/keys.hpp"
#include "common/net/crypto/replay_window.hpp"
#include "tidepool/sealing.hpp"

namespace tidepool::detail {

using Nonce = std::array<std::uint8_t, 12>;
using AuthTag = std::array<std::uint8_t, 16>;

/// For one direction of one connection.
struct TrafficKey {
  Secret key{};
  Nonce base{};  ///< Each message's nonce is this, XOR its channel and counter.
};

struct SessionKeys {
  TrafficKey sending{};
  TrafficKey receiving{};
};

/// The tag of an empty message, under a nonce that no channel uses. It proves that its sender has the key.
AuthTag proof_of(const TrafficKey& key);

constexpr std::size_t encryption_overhead(Channel channel) {
  return channel == Channel::control ? kSealedControlBytes : kSealedStateBytes;
}

/// One connection's keys and message counters. It cannot be copied, since a copy would reuse nonces.
class Cipher {
 public:
  explicit Cipher(SessionKeys keys) : keys_(std::move(keys)) {}
  Cipher(const Cipher&) = delete;
  Cipher& operator=(const Cipher&) = delete;
  ~Cipher() = default;

  /// `out` must have room for `plain` plus `encryption_overhead`.
  ByteView encrypt(Channel channel, ByteView plain, std::uint8_t* out);
  /// Safe on any bytes; `out` must have room for as many. Returns nothing, and changes nothing, unless the message is
  /// authentic, not a repeat and, on `Channel::control`, the very next one.
  std::optional<ByteView> decrypt(Channel channel, ByteView encrypted, std::uint8_t* out);

 private:
  SessionKeys keys_;
  // Sixty-four bits do not wrap.
  std::uint64_t sent_control_ = 0;
  std::uint64_t sent_state_ = 0;
  std::uint64_t received_control_ = 0;
  ReplayWindow received_state_;
};

}  // namespace tidepool::detail
