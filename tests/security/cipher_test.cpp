// The key exchange, the cipher and the replay window, as functions on bytes.
#include <set>

#include "common/net/crypto/key_exchange.hpp"
#include "tests/security/secure_rig.hpp"

namespace tidepool::testing {
namespace {

using detail::Agreement;
using detail::Cipher;
using detail::KeyPair;

Bytes from_hex(const std::string& hex) {
  Bytes bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2)
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(i, 2), nullptr, 16)));
  return bytes;
}

Bytes with_bit_flipped(Bytes bytes, std::size_t bit) {
  bytes[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
  return bytes;
}

Bytes encrypted_by(Cipher& cipher, Channel channel, const Bytes& plain) {
  Bytes out(plain.size() + detail::encryption_overhead(channel));
  cipher.encrypt(channel, plain, out.data());
  return out;
}

std::optional<Bytes> decrypted_by(Cipher& cipher, Channel channel, WireBytes encrypted) {
  Bytes out(encrypted.size());
  const auto plain = cipher.decrypt(channel, encrypted, out.data());
  return plain ? std::optional(Bytes(plain->begin(), plain->end())) : std::nullopt;
}

class Exchange : public ::testing::Test {
 protected:
  [[nodiscard]] bool agrees(WireBytes answer) const {
    return std::holds_alternative<Agreement>(detail::take_answer(answer, ephemeral));
  }

  KeyPair identity = KeyPair::generate(), ephemeral = KeyPair::generate();
  Bytes offer = detail::make_offer(ephemeral);
  detail::OfferOutcome outcome = detail::answer_offer(offer, identity);
  Cipher server{outcome.keys.value()};
  Cipher client{std::get<Agreement>(detail::take_answer(outcome.answer, ephemeral)).keys};
};

// The bytes were made by a separate program that follows docs/protocol.md.
TEST_F(Exchange, FollowsTheWrittenProtocol) {
  const Bytes written = from_hex("5450010113be4feaeaf204c7fd3358fc9c00721881d174278128227ec674f37f7fe97b6d");
  ephemeral.secret.bytes.fill(7);
  std::copy(written.begin() + 4, written.end(), ephemeral.public_key.begin());
  EXPECT_EQ(detail::make_offer(ephemeral), written);
  const Bytes answer = from_hex(
      "54500157db4b359f23ae5e146e4e2512056704722506348c150c14753d0c933d04d4218d6b34a603325075b2e05e6e048bd1a6a630fbf3c8"
      "74a8f058197edb094da03fd2a3e96e5d7c6155564b07deaa00956c");
  Cipher cipher(std::get<Agreement>(detail::take_answer(answer, ephemeral)).keys);
  EXPECT_EQ(encrypted_by(cipher, Channel::control, {1, 2, 3}), from_hex("1d0c0cf510a98cc8363db62401407704a101c9"));
  EXPECT_EQ(decrypted_by(cipher, Channel::state, from_hex("701101dc42cd62c11f1cd1674cf96ea72a3af0f676")),
            (Bytes{4, 5}));
}

TEST_F(Exchange, FailsIfAnyBitOfEitherMessageIsChanged) {
  ASSERT_TRUE(agrees(outcome.answer));
  for (std::size_t bit = 0; bit < 8 * outcome.answer.size(); ++bit) {
    EXPECT_FALSE(agrees(with_bit_flipped(outcome.answer, bit))) << bit;
    EXPECT_FALSE(agrees(WireBytes(outcome.answer).first(bit / 8))) << bit;
  }
  for (std::size_t bit = 0; bit < 8 * offer.size(); ++bit) {
    EXPECT_FALSE(agrees(detail::answer_offer(with_bit_flipped(offer, bit), identity).answer)) << bit;
    EXPECT_FALSE(detail::answer_offer(WireBytes(offer).first(bit / 8), identity).keys) << bit;
  }
}

TEST_F(Exchange, NobodyCanAnswerWithThePublicKeyAlone) {
  KeyPair impostor = KeyPair::generate();
  impostor.public_key = identity.public_key;
  EXPECT_FALSE(agrees(detail::answer_offer(offer, impostor).answer));
}

TEST_F(Exchange, AKeyOfZeroOrAnAnswerOfAnotherKindIsRefused) {
  EXPECT_FALSE(detail::answer_offer(detail::make_offer({}), identity).keys);
  EXPECT_EQ(std::get<CloseReason>(detail::take_answer(Bytes{'T', 'P', 0}, ephemeral)), CloseReason::incompatible);
}

TEST_F(Exchange, AChangedCutRepeatedOrReflectedMessageDoesNotOpenAndSpoilsNothing) {
  const Bytes plain = bytes_in("a message");
  for (const Channel channel : {Channel::control, Channel::state}) {
    const Bytes encrypted = encrypted_by(client, channel, plain);
    for (std::size_t bit = 0; bit < 8 * encrypted.size(); ++bit) {
      EXPECT_FALSE(decrypted_by(server, channel, with_bit_flipped(encrypted, bit))) << bit;
      EXPECT_FALSE(decrypted_by(server, channel, WireBytes(encrypted).first(bit / 8))) << bit;
    }
    EXPECT_FALSE(decrypted_by(client, channel, encrypted));
    EXPECT_EQ(decrypted_by(server, channel, encrypted), plain);
    EXPECT_FALSE(decrypted_by(server, channel, encrypted));
  }
}

TEST_F(Exchange, NoTwoMessagesShareANonceAcrossChannelsDirectionsOrTheProof) {
  std::set<Bytes> tags{Bytes(outcome.answer.end() - 16, outcome.answer.end())};
  for (int i = 0; i < 400; ++i) {
    const Bytes encrypted =
        encrypted_by(i % 2 == 0 ? server : client, i % 4 < 2 ? Channel::control : Channel::state, {});
    ASSERT_TRUE(tags.emplace(encrypted.end() - 16, encrypted.end()).second) << i;
  }
}

TEST_F(Exchange, ControlOpensOnlyInOrderAndStateWithinTheWindow) {
  const Bytes first = encrypted_by(client, Channel::control, {1}), second = encrypted_by(client, Channel::control, {2});
  EXPECT_FALSE(decrypted_by(server, Channel::control, second));
  EXPECT_EQ(decrypted_by(server, Channel::control, first), Bytes{1});
  EXPECT_EQ(decrypted_by(server, Channel::control, second), Bytes{2});

  std::vector<Bytes> packets(1025);
  for (Bytes& packet : packets) packet = encrypted_by(client, Channel::state, {3});
  for (std::size_t i = 1024; i > 0; --i) ASSERT_TRUE(decrypted_by(server, Channel::state, packets[i])) << i;
  for (const Bytes& packet : packets) ASSERT_FALSE(decrypted_by(server, Channel::state, packet));
}

TEST(ReplayWindows, AgreeWithASetThroughOutagesAndManyWrapsOfTheShortCounter) {
  constexpr std::uint64_t kWrap = 1 << 24;
  Random random(1);
  detail::ReplayWindow window;
  std::set<std::uint64_t> seen;
  std::uint64_t newest = 2000;
  window.add(*seen.insert(newest).first);
  int repeats = 0;
  for (int i = 0; i < 50'000; ++i) {
    // An outage ends just short of a wrap, so that the packets after it lie on both sides.
    const std::uint64_t to_wrap = kWrap - (newest + 500) % kWrap;
    const std::uint64_t ahead = random.chance(0.002) ? std::min(to_wrap, kWrap / 2) : random.below(40);
    const std::uint64_t counter = random.chance(0.2) ? newest + ahead : newest - random.below(1200);
    const std::uint64_t widened = window.widen(counter % kWrap, 24);
    ASSERT_EQ(widened == counter, counter + 1024 > newest) << i;
    if (widened != counter) continue;
    ASSERT_EQ(window.has(counter), seen.contains(counter)) << i;
    repeats += seen.insert(counter).second ? 0 : 1;
    window.add(counter);
    newest = std::max(newest, counter);
  }
  EXPECT_GT(newest, 3 * kWrap);
  EXPECT_GT(repeats, 1000);
}

}  // namespace
}  // namespace tidepool::testing
