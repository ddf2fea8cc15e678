#include "common/net/crypto/key_exchange.hpp"

#include <sodium.h>

#include "common/codec/bytes.hpp"

namespace tidepool::detail {
namespace {

/// It is the same in every protocol version, so that a client of another version can be told why it is refused.
constexpr std::array<std::uint8_t, 4> kOfferMark{'T', 'P', 1, 1};
constexpr std::array<std::uint8_t, 3> kAnswerMark{'T', 'P', 1};

constexpr std::size_t kOfferBytes = kOfferMark.size() + sizeof(PublicKey);
constexpr std::size_t kAnswerBytes = kAnswerMark.size() + 2 * sizeof(PublicKey) + sizeof(AuthTag);

/// Returns nothing for a low-order public key, which would give the same result for every secret.
std::optional<Secret> shared_secret(const Secret& mine, ByteView theirs) {
  Secret shared;
  if (crypto_scalarmult(shared.bytes.data(), mine.bytes.data(), theirs.data()) != 0) return {};
  return shared;
}

/// Hashes the exchange of the two ephemeral keys, that of the client's with the server's identity, and both messages.
Secret master_secret(const Secret& ephemeral, const Secret& identity, ByteView answer_head, ByteView offer) {
  crypto_generichash_state state;
  Secret master;
  crypto_generichash_init(&state, nullptr, 0, master.bytes.size());
  for (const ByteView part : {ByteView(ephemeral.bytes), ByteView(identity.bytes), answer_head, offer})
    crypto_generichash_update(&state, part.data(), part.size());
  crypto_generichash_final(&state, master.bytes.data(), master.bytes.size());
  sodium_memzero(&state, sizeof state);
  return master;
}

enum class KeyOwner : std::uint8_t { client = 1, server = 2 };

TrafficKey traffic_key(const Secret& master, KeyOwner owner) {
  TrafficKey traffic;
  std::array<std::uint8_t, sizeof traffic.key.bytes + sizeof traffic.base> derived{};
  crypto_kdf_derive_from_key(derived.data(), derived.size(), static_cast<std::uint64_t>(owner), "tp-seal1",
                             master.bytes.data());
  std::memcpy(traffic.key.bytes.data(), derived.data(), sizeof traffic.key.bytes);
  std::memcpy(traffic.base.data(), &derived[sizeof traffic.key.bytes], sizeof traffic.base);
  sodium_memzero(derived.data(), derived.size());
  return traffic;
}

}  // namespace

std::vector<std::uint8_t> make_offer(const KeyPair& ephemeral) {
  std::vector<std::uint8_t> offer(kOfferBytes);
  ByteWriter out(offer.data());
  out.raw(kOfferMark);
  out.raw(ephemeral.public_key);
  return offer;
}

OfferOutcome answer_offer(ByteView offer, const KeyPair& identity) {
  if (offer.size() != kOfferBytes || !std::ranges::equal(offer.first(kOfferMark.size()), kOfferMark)) return {};
  const ByteView client = offer.subspan(kOfferMark.size());
  const KeyPair ephemeral = KeyPair::generate();
  const auto with_ephemeral = shared_secret(ephemeral.secret, client);
  const auto with_identity = shared_secret(identity.secret, client);
  if (!with_ephemeral || !with_identity) return {};

  std::vector<std::uint8_t> answer(kAnswerBytes);
  ByteWriter out(answer.data());
  out.raw(kAnswerMark);
  out.raw(ephemeral.public_key);
  out.raw(identity.public_key);
  const Secret master = master_secret(*with_ephemeral, *with_identity, out.written(), offer);
  const SessionKeys keys{traffic_key(master, KeyOwner::server), traffic_key(master, KeyOwner::client)};
  out.raw(proof_of(keys.sending));
  return {std::move(answer), keys};
}

std::variant<Agreement, CloseReason> take_answer(ByteView answer, const KeyPair& ephemeral) {
  ByteReader in(answer);
  if (!std::ranges::equal(in.raw(kAnswerMark.size()), kAnswerMark)) return CloseReason::incompatible;
  if (answer.size() != kAnswerBytes) return CloseReason::tampered;
  const auto with_ephemeral = shared_secret(ephemeral.secret, in.raw(sizeof(PublicKey)));
  const ByteView identity = in.raw(sizeof(PublicKey));
  const auto with_identity = shared_secret(ephemeral.secret, identity);
  if (!with_ephemeral || !with_identity) return CloseReason::tampered;

  const Secret master = master_secret(*with_ephemeral, *with_identity, answer.first(kAnswerBytes - sizeof(AuthTag)),
                                      make_offer(ephemeral));
  Agreement agreement{.keys = {traffic_key(master, KeyOwner::client), traffic_key(master, KeyOwner::server)}};
  if (crypto_verify_16(proof_of(agreement.keys.receiving).data(), in.raw(sizeof(AuthTag)).data()) != 0)
    return CloseReason::tampered;
  std::ranges::copy(identity, agreement.server.begin());
  return agreement;
}

}  // namespace tidepool::detail
