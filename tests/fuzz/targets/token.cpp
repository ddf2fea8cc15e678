// What is read before admission: key and token text, a private token, its claims, the key exchange and an encrypted
// message. The first byte says which.
#include "common/net/crypto/token.hpp"

#include "common/net/crypto/key_exchange.hpp"
#include "tests/fuzz/target.hpp"

namespace tidepool::fuzz {
namespace {

enum class Credential : std::uint8_t { key, token, private_token, claims, offer, answer, message, count };

/// The key is fixed, so that what one run keeps means the same to the next.
struct Credentials {
  ServerKey key = *ServerKey::parse("tidepool-key-1.AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh_LL1Fg");
  detail::KeyPair identity = detail::identity_of(key);
  detail::Secret claims_key = detail::claims_key_of(key);
  std::string token = *issue_token(key, {.player = "id-7", .name = "Ann", .data = {1, 2}});
};

const Credentials& credentials() {
  static const Credentials all;
  return all;
}

bool run_secret_text(const std::string& text, bool is_key) {
  const std::string shown = hide_secrets(text);
  std::string again;
  if (const auto key = ServerKey::parse(text); key && is_key) again = key->text();
  if (const auto parts = detail::read_token(text); parts && !is_key) again = detail::write_token(*parts);
  if (again.empty()) return false;
  require(text.find(again) != std::string::npos, "a secret has only one spelling");
  require(shown.find(again) == std::string::npos, "a secret that can be read is hidden");
  return true;
}

bool run_claims(Data bytes) {
  const auto claims = detail::read_claims(bytes);
  if (claims) require(issue_token(credentials().key, *claims).ok(), "claims that are read are within their limits");
  return claims.has_value();
}

bool run_credential(Data input) {
  if (input.empty()) return false;
  const Data bytes = input.subspan(1);
  const auto kind = static_cast<Credential>(input[0] % static_cast<int>(Credential::count));
  // The identity stands in for a client's ephemeral pair too, since it is the same in every process.
  const detail::KeyPair& pair = credentials().identity;
  if (kind <= Credential::token) return run_secret_text(text_of(bytes), kind == Credential::key);
  if (kind == Credential::private_token)
    return detail::decrypt_private_token(bytes, credentials().claims_key).has_value();
  if (kind == Credential::claims) return run_claims(bytes);
  if (kind == Credential::offer) return detail::answer_offer(bytes, pair).keys.has_value();
  if (kind == Credential::answer) return detail::take_answer(bytes, pair).index() == 0;
  Bytes out(bytes.size());
  detail::Cipher cipher{detail::SessionKeys()};
  if (cipher.decrypt(Channel::control, bytes, out.data())) return true;
  if (!cipher.decrypt(Channel::state, bytes, out.data())) return false;
  require(!cipher.decrypt(Channel::state, bytes, out.data()), "a packet opens only once");
  return true;
}

std::vector<Bytes> credential_seeds() {
  const Credentials& all = credentials();
  const Bytes offer = detail::make_offer(all.identity);
  Bytes message(8 + kSealedStateBytes);
  detail::Cipher(detail::SessionKeys()).encrypt(Channel::state, Bytes(8, 1), message.data());
  // An invite for "id-7", named "Ann", with two bytes of data.
  const Bytes claims{0x10, 9, 0x50, 2,    3, 0x31, 1,    0x10, 0x0e, 0x3e, 0x68, 0xe5, 0xcf, 0x8b, 1,   0x11, 9, 0x2a,
                     0x11, 9, 34,   0x11, 9, 18,   0x0f, 'i',  'd',  '-',  '7',  7,    'A',  'n',  'n', 3,    1, 2};
  std::vector<Bytes> seeds{bytes_of(all.key.text()),
                           bytes_of(all.token),
                           detail::read_token(all.token)->private_token,
                           claims,
                           offer,
                           detail::answer_offer(offer, all.identity).answer,
                           message};
  for (std::size_t kind = 0; kind < seeds.size(); ++kind)
    seeds[kind].insert(seeds[kind].begin(), static_cast<std::uint8_t>(kind));
  return seeds;
}

const Registration kCredentials({"token", run_credential, credential_seeds, 4000});

}  // namespace
}  // namespace tidepool::fuzz
