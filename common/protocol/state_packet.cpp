#include "common/protocol/state_packet.hpp"

namespace tidepool::detail {
namespace {

constexpr std::uint8_t kFirst = 1, kLast = 2, kBehind = 4, kFullTick = 8;
/// The high half of the first byte is how far `settled` lags, or this if a varint says it.
constexpr std::uint64_t kLongLag = 15;
constexpr std::uint64_t kMaxFragments = 128;

}  // namespace

void write_header(ByteWriter& out, const PacketHeader& header) {
  const auto lag = static_cast<std::uint64_t>(header.tick - header.settled);
  const auto flag = [](bool set, std::uint8_t bit) { return set ? std::uint64_t{bit} : 0; };
  out.u8(flag(header.first, kFirst) | flag(header.last, kLast) | flag(header.behind, kBehind) |
         flag(header.full_tick, kFullTick) | std::min(lag, kLongLag) << 4);
  out.u16(static_cast<std::uint64_t>(header.sequence));
  if (header.full_tick) {
    out.varint(static_cast<std::uint64_t>(header.tick));
  } else {
    out.u16(static_cast<std::uint64_t>(header.tick));
  }
  if (lag >= kLongLag) out.varint(lag);
}

void mark_last(std::uint8_t* header, bool behind) { *header |= behind ? kLast | kBehind : kLast; }

std::optional<PacketHeader> read_header(ByteReader& in, Sequence sequence, Tick tick) {
  const std::uint8_t flags = in.u8();
  PacketHeader header{.first = (flags & kFirst) != 0,
                      .last = (flags & kLast) != 0,
                      .behind = (flags & kBehind) != 0,
                      .full_tick = (flags & kFullTick) != 0};
  header.sequence = widen(in.u16(), sequence);
  header.tick = header.full_tick ? static_cast<Tick>(in.varint()) : widen(in.u16(), tick);
  const std::uint64_t lag = flags >> 4U;
  header.settled = header.tick - static_cast<Tick>(lag == kLongLag ? in.varint() : lag);
  if (!in.ok() || header.tick <= 0 || header.tick > kMaxTick || header.settled < 0) return {};
  return header;
}

std::optional<Record> read_record(ByteReader& in) {
  const std::uint64_t tag = in.varint();
  if (tag >> 2 >= kMaxHandles) return {};
  Record record{.handle = static_cast<std::uint32_t>(tag >> 2)};
  if ((tag & 3) == record_tag::kDated) {
    const std::uint64_t date = in.varint();
    record.age = static_cast<Tick>(date >> 1);
    if ((date & 1) != 0) record.kind = RecordKind::unsubscribe;
  } else if ((tag & 3) == record_tag::kSnapshot) {
    record.kind = RecordKind::snapshot;
  } else if ((tag & 3) == record_tag::kFragment && tag != record_tag::kFragment) {
    if (tag > record_tag::of(RecordKind::report)) return {};
    record = {.kind = static_cast<RecordKind>(static_cast<std::uint64_t>(RecordKind::fragment) + (tag >> 2))};
  } else if (tag == record_tag::kFragment) {
    const std::uint64_t count = in.varint();
    const std::uint64_t index = in.varint();
    if (count > kMaxFragments || index >= count) return {};
    record = {.kind = RecordKind::fragment,
              .index = static_cast<std::uint32_t>(index),
              .count = static_cast<std::uint32_t>(count)};
  }
  record.bytes = in.counted();
  if (!in.ok()) return {};
  return record;
}

}  // namespace tidepool::detail
