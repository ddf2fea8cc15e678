#include "common/net/crypto/cipher.hpp"

#include <sodium.h>

namespace tidepool::detail {
namespace {

/// With only two bytes, a busy connection's counter could wrap during an outage that its timeout allows.
constexpr std::size_t kCounterBytes = 3;

static_assert(sizeof(Nonce) == crypto_aead_chacha20poly1305_ietf_NPUBBYTES);
static_assert(sizeof(AuthTag) == crypto_aead_chacha20poly1305_ietf_ABYTES);
static_assert(kSealedControlBytes == sizeof(AuthTag) && kSealedStateBytes == kCounterBytes + sizeof(AuthTag));

enum class NonceUse : std::uint8_t { control, state, proof };

Nonce nonce_for(const TrafficKey& key, NonceUse use, std::uint64_t counter) {
  Nonce nonce = key.base;
  for (std::size_t i = 0; i < sizeof counter; ++i) nonce[i] ^= static_cast<std::uint8_t>(counter >> 8 * i);
  nonce[sizeof counter] ^= static_cast<std::uint8_t>(use);
  return nonce;
}

void encrypt_message(const TrafficKey& key, NonceUse use, std::uint64_t counter, ByteView plain, std::uint8_t* out) {
  crypto_aead_chacha20poly1305_ietf_encrypt(out, nullptr, plain.data(), plain.size(), nullptr, 0, nullptr,
                                            nonce_for(key, use, counter).data(), key.key.bytes.data());
}

bool decrypt_message(const TrafficKey& key, NonceUse use, std::uint64_t counter, ByteView encrypted,
                     std::uint8_t* out) {
  return crypto_aead_chacha20poly1305_ietf_decrypt(out, nullptr, nullptr, encrypted.data(), encrypted.size(), nullptr,
                                                   0, nonce_for(key, use, counter).data(), key.key.bytes.data()) == 0;
}

}  // namespace

AuthTag proof_of(const TrafficKey& key) {
  AuthTag tag{};
  encrypt_message(key, NonceUse::proof, 0, {}, tag.data());
  return tag;
}

ByteView Cipher::encrypt(Channel channel, ByteView plain, std::uint8_t* out) {
  if (channel == Channel::control) {
    encrypt_message(keys_.sending, NonceUse::control, sent_control_++, plain, out);
  } else {
    std::memcpy(out, &sent_state_, kCounterBytes);
    encrypt_message(keys_.sending, NonceUse::state, sent_state_++, plain, out + kCounterBytes);
  }
  return {out, plain.size() + encryption_overhead(channel)};
}

std::optional<ByteView> Cipher::decrypt(Channel channel, ByteView encrypted, std::uint8_t* out) {
  if (encrypted.size() < encryption_overhead(channel)) return {};
  if (channel == Channel::control) {
    if (!decrypt_message(keys_.receiving, NonceUse::control, received_control_, encrypted, out)) return {};
    ++received_control_;
  } else {
    std::uint64_t low = 0;
    std::memcpy(&low, encrypted.data(), kCounterBytes);
    // A packet from before the window is taken for one far ahead, so it gets the wrong nonce and fails to decrypt.
    const std::uint64_t counter = received_state_.widen(low, 8 * kCounterBytes);
    if (received_state_.has(counter) ||
        !decrypt_message(keys_.receiving, NonceUse::state, counter, encrypted.subspan(kCounterBytes), out))
      return {};
    received_state_.add(counter);
  }
  return ByteView(out, encrypted.size() - encryption_overhead(channel));
}

}  // namespace tidepool::detail
