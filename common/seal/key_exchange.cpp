#include "common/seal/key_exchange.hpp"

#include <sodium.h>

#include "common/wire/bytes.hpp"

namespace tidepool::detail {
namespace {

constexpr std::uint16_t kExchangeMark = 'T' | 'P' << 8;
constexpr std::uint8_t kExchangeVersion = 1;
/// In an answer, in place of a version.
constexpr std::uint8_t kNoCommonVersion = 0;

constexpr std::size_t kOfferBytes = 4 + sizeof(PublicKey);
/// A client that speaks later versions too may add to its offer.
constexpr std::size_t kMaxOfferBytes = 2048;
constexpr std::size_t kAnswerBytes = 3 + 2 * sizeof(PublicKey) + sizeof(AuthTag);

/// Nothing for a public key that would give the same result whatever the secret.
std::optional<Secret> shared_secret(const Secret& mine, ByteView theirs) {
  Secret shared;
  if (crypto_scalarmult(shared.bytes.data(), mine.bytes.data(), theirs.data()) != 0) return {};
  return shared;
}

/// Of both ephemeral keys, of the client's with the server's identity, and of every byte that was said.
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

enum class Sealer : std::uint8_t { client = 1, server = 2 };

TrafficKey traffic_key(const Secret& master, Sealer sealer) {
  TrafficKey traffic;
  std::array<std::uint8_t, sizeof traffic.key.bytes + sizeof traffic.base> derived{};
  crypto_kdf_derive_from_key(derived.data(), derived.size(), static_cast<std::uint64_t>(sealer), "tp-seal1",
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
  out.u16(kExchangeMark);
  out.u8(kExchangeVersion);
  out.u8(kExchangeVersion);
  out.raw(ephemeral.public_key);
  return offer;
}

OfferOutcome answer_offer(ByteView offer, const KeyPair& identity) {
  ByteReader in(offer);
  const bool marked = in.u16() == kExchangeMark;
  const std::uint8_t oldest = in.u8();
  const std::uint8_t newest = in.u8();
  if (!marked || !in.ok() || offer.size() > kMaxOfferBytes) return {};

  std::vector<std::uint8_t> answer(kAnswerBytes);
  ByteWriter out(answer.data());
  out.u16(kExchangeMark);
  if (oldest > kExchangeVersion || newest < kExchangeVersion) {
    out.u8(kNoCommonVersion);
    answer.resize(out.size());
    return {.answer = std::move(answer)};
  }
  const ByteView client = in.raw(sizeof(PublicKey));
  if (!in.ok()) return {};
  const KeyPair ephemeral = KeyPair::generate();
  const auto with_ephemeral = shared_secret(ephemeral.secret, client);
  const auto with_identity = shared_secret(identity.secret, client);
  if (!with_ephemeral || !with_identity) return {};

  out.u8(kExchangeVersion);
  out.raw(ephemeral.public_key);
  out.raw(identity.public_key);
  const Secret master = master_secret(*with_ephemeral, *with_identity, out.written(), offer);
  const SessionKeys keys{traffic_key(master, Sealer::server), traffic_key(master, Sealer::client)};
  out.raw(proof_of(keys.sending));
  return {std::move(answer), keys};
}

std::variant<Agreement, CloseReason> take_answer(ByteView answer, const KeyPair& ephemeral) {
  ByteReader in(answer);
  if (in.u16() != kExchangeMark || in.u8() != kExchangeVersion) return CloseReason::incompatible;
  if (answer.size() != kAnswerBytes) return CloseReason::tampered;
  const auto with_ephemeral = shared_secret(ephemeral.secret, in.raw(sizeof(PublicKey)));
  const ByteView identity = in.raw(sizeof(PublicKey));
  const auto with_identity = shared_secret(ephemeral.secret, identity);
  if (!with_ephemeral || !with_identity) return CloseReason::tampered;

  const Secret master = master_secret(*with_ephemeral, *with_identity, answer.first(kAnswerBytes - sizeof(AuthTag)),
                                      make_offer(ephemeral));
  Agreement agreement{.keys = {traffic_key(master, Sealer::client), traffic_key(master, Sealer::server)}};
  if (crypto_verify_16(proof_of(agreement.keys.receiving).data(), in.raw(sizeof(AuthTag)).data()) != 0)
    return CloseReason::tampered;
  std::ranges::copy(identity, agreement.server.begin());
  return agreement;
}

}  // namespace tidepool::detail
