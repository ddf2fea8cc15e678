// Parity packets and the state packets around them, each after its length.
#include "common/protocol/parity.hpp"

#include "common/protocol/event_record.hpp"
#include "tests/fuzz/target.hpp"

namespace tidepool::fuzz {
namespace {

bool run_parity(Data input) {
  detail::ParityReader reader;
  bool rebuilt_any = false;
  for (detail::ByteReader in(input); in.ok() && !in.done();) {
    const Data rebuilt = reader.take(in.counted());
    require(rebuilt.size() <= detail::kMaxDatagramBytes, "a rebuilt packet fits a datagram");
    rebuilt_any |= !Bytes(rebuilt.begin(), rebuilt.end()).empty();
  }
  return rebuilt_any;
}

std::vector<Bytes> parity_seeds() {
  Bytes seed;
  detail::ParityWriter writer;
  for (std::uint8_t sequence = 0; sequence < 12; ++sequence) {
    Bytes packet{3, sequence, 0};
    packet.resize(std::size_t{3} + sequence, sequence);
    writer.add(sequence, 1, packet);
    if (sequence % 5 != 2) detail::append_counted(seed, packet);
    if (writer.count() == 4) detail::append_counted(seed, writer.finish());
  }
  return {seed};
}

const Registration kParity({"parity", run_parity, parity_seeds, 4000});

}  // namespace
}  // namespace tidepool::fuzz
