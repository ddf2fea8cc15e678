#include "common/net/crypto/keys.hpp"

#include <sodium.h>

#include "common/net/crypto/secret_text.hpp"

namespace tidepool {
namespace detail {
namespace {

enum class KeyUse : std::uint8_t { identity = 1, claims = 2 };

Secret subkey(const ServerKey& key, KeyUse use) {
  Secret derived;
  crypto_kdf_derive_from_key(derived.bytes.data(), derived.bytes.size(), static_cast<std::uint64_t>(use), "tp-key-1",
                             key.secret().bytes.data());
  return derived;
}

KeyPair pair_for(const Secret& secret) {
  KeyPair pair{.secret = secret};
  crypto_scalarmult_base(pair.public_key.data(), secret.bytes.data());
  return pair;
}

Secret random_secret() {
  start_sodium();
  Secret secret;
  randombytes_buf(secret.bytes.data(), secret.bytes.size());
  return secret;
}

}  // namespace

void start_sodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) fail("libsodium failed to start");
}

Secret::~Secret() { sodium_memzero(bytes.data(), bytes.size()); }

KeyPair KeyPair::generate() { return pair_for(random_secret()); }
KeyPair identity_of(const ServerKey& key) { return pair_for(subkey(key, KeyUse::identity)); }
Secret claims_key_of(const ServerKey& key) { return subkey(key, KeyUse::claims); }

std::optional<PublicKey> read_public_key(std::string_view hex) {
  hex = without_margins(hex);
  PublicKey key{};
  if (hex.size() != 2 * key.size()) return {};
  if (sodium_hex2bin(key.data(), key.size(), hex.data(), hex.size(), nullptr, nullptr, nullptr) != 0) return {};
  return key;
}

}  // namespace detail

ServerKey ServerKey::generate() {
  ServerKey key;
  key.secret_ = detail::random_secret();
  return key;
}

Result<ServerKey> ServerKey::parse(std::string_view text) {
  ServerKey key;
  auto& secret = key.secret_.bytes;
  auto bytes = detail::read_secret_text(detail::SecretKind::key, text, secret.size(), secret.size());
  if (!bytes) return bytes.error();
  std::ranges::copy(*bytes, secret.begin());
  sodium_memzero(bytes->data(), bytes->size());
  return key;
}

Result<ServerKey> ServerKey::load(const std::string& path) {
  auto text = detail::read_secret_file(path);
  if (!text) return text.error();
  auto key = parse(*text);
  sodium_memzero(text->data(), text->size());
  if (!key) return Error{ErrorCode::bad_file, hide_secrets(path) + ": " + key.error().message};
  return key;
}

std::string ServerKey::text() const { return detail::write_secret_text(detail::SecretKind::key, secret_.bytes); }

std::string ServerKey::fingerprint() const { return public_key().substr(0, 16); }

std::string ServerKey::public_key() const {
  std::array<char, 2 * sizeof(detail::PublicKey) + 1> hex{};
  return sodium_bin2hex(hex.data(), hex.size(), detail::identity_of(*this).public_key.data(), hex.size() / 2);
}

}  // namespace tidepool
