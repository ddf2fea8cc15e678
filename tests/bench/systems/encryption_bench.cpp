// What it costs a server to encrypt a packet, to decrypt one, and to admit a client.
#include <string>

#include "common/net/crypto/key_exchange.hpp"
#include "common/net/crypto/token.hpp"
#include "tests/bench/systems/harness.hpp"

namespace tidepool::bench {
namespace {

/// The median of many rounds, in microseconds a call.
template <class Call>
double time_each(int calls, Call call) {
  std::vector<double> rounds(21);
  for (double& round : rounds) {
    const double start = thread_seconds();
    for (int i = 0; i < calls; ++i) {
      if (!call()) detail::fail("the benchmark's own bytes were refused");
    }
    round = (thread_seconds() - start) * 1e6 / calls;
  }
  return median(rounds);
}

}  // namespace

void bench_encryption() {
  const ServerKey key = ServerKey::generate();
  const detail::KeyPair identity = detail::identity_of(key);
  const std::vector<std::uint8_t> offer = detail::make_offer(detail::KeyPair::generate());
  const detail::TrafficKey both_ways = detail::answer_offer(offer, identity).keys->sending;
  detail::Cipher cipher({both_ways, both_ways});
  for (const std::size_t size : {40U, 1176U}) {
    std::vector<std::uint8_t> plain(size), sealed(size + kSealedStateBytes), opened(sealed.size());
    const auto seal = [&] { return !cipher.encrypt(Channel::state, plain, sealed.data()).empty(); };
    const auto seal_and_open = [&] { return seal() && cipher.decrypt(Channel::state, sealed, opened.data()); };
    report("sealing a packet of " + std::to_string(size) + " bytes", time_each(2000, seal), "us");
    report("  and opening it too", time_each(2000, seal_and_open), "us");
  }
  const auto private_token = detail::read_token(*issue_token(key, {.player = "ann"}))->private_token;
  const detail::Secret claims_key = detail::claims_key_of(key);
  const auto let_in = [&] {
    return detail::answer_offer(offer, identity).keys && detail::decrypt_private_token(private_token, claims_key);
  };
  report("the server's half of a key exchange, and opening a token", time_each(20, let_in), "us");
}

}  // namespace tidepool::bench
