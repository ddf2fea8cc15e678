#include "common/protocol/client_packet.hpp"

namespace tidepool::detail {
namespace {

constexpr std::size_t kPingFollows = 0x80, kRebuiltFollows = 0x40;
constexpr Time kDelayUnit = std::chrono::microseconds(250);
/// What two bytes hold: about 4 s.
constexpr Time::rep kMostDelayUnits = (1 << 14) - 1;

}  // namespace

void write_mismatch(ByteWriter& out, const Mismatch& mismatch) {
  out.varint(mismatch.handle);
  out.varint(static_cast<std::uint64_t>(mismatch.key));
}

std::optional<Mismatch> read_mismatch(ByteView bytes) {
  ByteReader in(bytes);
  const std::uint64_t handle = in.varint();
  const auto key = static_cast<Tick>(in.varint());
  if (!in.ok() || !in.done() || handle >= kMaxHandles) return {};
  return Mismatch{static_cast<std::uint32_t>(handle), key};
}

void write_client_packet(ByteWriter& out, const Ack& ack, const std::optional<InputRecord>& input) {
  out.u8(ack.count | (ack.ping ? kPingFollows : 0) | (ack.rebuilt != 0 ? kRebuiltFollows : 0));
  if (ack.ping) out.u8(*ack.ping);
  if (ack.rebuilt != 0) out.u8(ack.rebuilt);
  for (std::size_t i = 0; i < ack.count; ++i) {
    const auto [first, last] = ack.ranges[i];
    if (i == 0) {
      out.varint(static_cast<std::uint64_t>(std::clamp<Time::rep>(ack.delay / kDelayUnit, 0, kMostDelayUnits)));
      out.u16(static_cast<std::uint64_t>(last));
    } else {
      out.varint(static_cast<std::uint64_t>(ack.ranges[i - 1].first - last - 2));
    }
    out.varint(static_cast<std::uint64_t>(last - first));
  }
  if (!input) return;
  out.u8(input->kind);
  out.u16(input->number);
  out.counted(input->bits);
}

bool read_client_packet(ByteView bytes, Sequence sequence, Ack& ack, std::optional<InputRecord>& input) {
  ByteReader in(bytes);
  const std::size_t first_byte = in.u8();
  ack.count = first_byte & ~(kPingFollows | kRebuiltFollows);
  ack.ping = (first_byte & kPingFollows) != 0 ? std::optional(in.u8()) : std::nullopt;
  ack.rebuilt = (first_byte & kRebuiltFollows) != 0 ? in.u8() : 0;
  if (ack.count > Ack::kMaxRanges) return false;
  if (ack.count > 0)
    ack.delay = kDelayUnit * static_cast<Time::rep>(std::min<std::uint64_t>(in.varint(), kMostDelayUnits));
  for (std::size_t i = 0; i < ack.count; ++i) {
    auto& [first, last] = ack.ranges[i];
    last = i == 0 ? widen(in.u16(), sequence) : ack.ranges[i - 1].first - 2 - static_cast<Sequence>(in.varint());
    first = last - static_cast<Sequence>(in.varint());
  }
  input.reset();
  if (!in.done()) input = InputRecord{.kind = in.u8(), .number = in.u16(), .bits = in.counted()};
  return in.ok() && in.done();
}

}  // namespace tidepool::detail
