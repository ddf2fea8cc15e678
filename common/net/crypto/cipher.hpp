// Seals and opens the messages of one connection, with ChaCha20-Poly1305.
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

/// The tag of an empty message, under a nonce that no channel uses. It shows that its maker has the key.
AuthTag proof_of(const TrafficKey& key);

constexpr std::size_t seal_overhead(Channel channel) {
  return channel == Channel::control ? kSealedControlBytes : kSealedStateBytes;
}

/// It cannot be copied, since a copy would use its nonces again.
class Cipher {
 public:
  explicit Cipher(SessionKeys keys) : keys_(std::move(keys)) {}
  Cipher(const Cipher&) = delete;
  Cipher& operator=(const Cipher&) = delete;
  ~Cipher() = default;

  /// `out` has room for `plain` and `seal_overhead`.
  ByteView seal(Channel channel, ByteView plain, std::uint8_t* out);
  /// Safe on any bytes; `out` has room for as many. Gives nothing, and changes nothing, unless the message is genuine,
  /// new and, on `Channel::control`, the very next.
  std::optional<ByteView> open(Channel channel, ByteView sealed, std::uint8_t* out);

 private:
  SessionKeys keys_;
  // Sixty-four bits do not wrap.
  std::uint64_t sent_control_ = 0;
  std::uint64_t sent_state_ = 0;
  std::uint64_t received_control_ = 0;
  ReplayWindow received_state_;
};

}  // namespace tidepool::detail
