#include "common/protocol/parity.hpp"

#include <utility>

namespace tidepool::detail {
namespace {

/// As a state packet's flags this would be `behind` without `last`, which no state packet has.
constexpr std::uint8_t kParityFlags = 4;

void xor_into(std::uint8_t* sum, ByteView bytes) {
  std::transform(bytes.begin(), bytes.end(), sum, sum,
                 [](std::uint8_t one, std::uint8_t other) -> std::uint8_t { return one ^ other; });
}

}  // namespace

void ParityWriter::add(Sequence sequence, Tick tick, ByteView packet) {
  if (count_++ == 0) {
    std::fill_n(packet_.begin() + kParityHeaderBytes, std::exchange(longest_, 0), 0);
    first_ = sequence;
    began_ = tick;
    lengths_ = 0;
  }
  xor_into(packet_.data() + kParityHeaderBytes, packet);
  longest_ = std::max(longest_, packet.size());
  lengths_ ^= packet.size();
}

ByteView ParityWriter::finish() {
  ByteWriter out(packet_.data());
  out.u8(kParityFlags);
  out.u16(static_cast<std::uint64_t>(first_));
  out.u8(std::exchange(count_, 0));
  out.u16(lengths_);
  return ByteView(packet_).first(kParityHeaderBytes + longest_);
}

bool ParityReader::is_parity(ByteView packet) { return !packet.empty() && packet[0] == kParityFlags; }

ParityReader::Kept& ParityReader::keep(std::uint16_t sequence, ByteView packet) {
  Kept& kept = kept_[sequence % kKept];
  if (std::exchange(kept.rebuilt, false) && kept.sequence != sequence) ++rebuilt_;
  kept.sequence = sequence;
  kept.size = packet.size();
  std::ranges::copy(packet, kept.bytes.begin());
  return kept;
}

ByteView ParityReader::take(ByteView packet) {
  if (packet.size() > kMaxDatagramBytes) return {};
  if (is_parity(packet)) {
    kept_.resize(kKept);
    parity_.reserve(kMaxDatagramBytes);
    parity_.assign(packet.begin(), packet.end());
  } else if (ByteReader in(packet); !kept_.empty()) {
    in.u8();
    keep(in.u16(), packet);
  }
  return parity_.empty() ? ByteView() : rebuild();
}

ByteView ParityReader::rebuild() {
  ByteReader in(parity_);
  in.u8();
  const std::uint16_t first = in.u16();
  const std::size_t count = in.u8();
  std::size_t size = in.u16();
  if (!in.ok() || count > kMaxParityGroup) return {};
  // Once later packets have taken its group's place it must go, or it would meet the same sequences after they wrap.
  if (const Kept& kept = kept_[first % kKept]; kept.size > 0 && static_cast<std::int16_t>(kept.sequence - first) > 0) {
    parity_.clear();
    return {};
  }
  const std::span sum = std::span(parity_).subspan(kParityHeaderBytes);

  std::array<const Kept*, kMaxParityGroup> present{};
  std::optional<std::uint16_t> missing;
  for (std::size_t i = 0; i < count; ++i) {
    const auto sequence = static_cast<std::uint16_t>(first + i);
    const Kept& kept = kept_[sequence % kKept];
    if (kept.size > 0 && kept.size <= sum.size() && kept.sequence == sequence) {
      present[i] = &kept;
    } else if (std::exchange(missing, sequence)) {
      return {};
    }
  }
  ByteView packet;
  for (const Kept* kept : present) {
    if (kept == nullptr || !missing) continue;
    xor_into(sum.data(), ByteView(kept->bytes).first(kept->size));
    size ^= kept->size;
  }
  if (missing && size <= sum.size()) {
    Kept& kept = keep(*missing, sum.first(size));
    kept.rebuilt = true;
    packet = ByteView(kept.bytes).first(size);
  }
  parity_.clear();
  return packet;
}

}  // namespace tidepool::detail
