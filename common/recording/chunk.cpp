#include "common/recording/chunk.hpp"

#include <sodium.h>

#include "common/base/text.hpp"
#include "common/codec/capnp.hpp"
#include "common/net/crypto/keys.hpp"
#include "proto/recording.capnp.h"

// It must be included after common/codec/capnp.hpp.
#include <capnp/message.h>
#include <capnp/serialize-packed.h>

namespace tidepool::detail {
namespace {

void append_checked_fields(Bytes& out, const ChunkHeader& header) {
  append_little_endian(out, static_cast<std::uint32_t>(header.kind), 4);
  append_little_endian(out, header.size, 4);
  append_little_endian(out, static_cast<std::uint64_t>(header.time.count()), 8);
}

}  // namespace

void append_little_endian(Bytes& out, std::uint64_t value, std::size_t size) {
  for (; size > 0; --size, value >>= 8) out.push_back(static_cast<std::uint8_t>(value));
}

std::uint64_t read_little_endian(ByteView bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) value |= std::uint64_t{bytes[i]} << 8 * i;
  return value;
}

std::uint32_t check_of_chunk(const ChunkHeader& header, ByteView payload) {
  start_sodium();
  Bytes fields;
  append_checked_fields(fields, header);
  std::array<std::uint8_t, crypto_generichash_BYTES> hash{};
  crypto_generichash_state state;
  crypto_generichash_init(&state, nullptr, 0, hash.size());
  crypto_generichash_update(&state, fields.data(), fields.size());
  crypto_generichash_update(&state, payload.data(), payload.size());
  crypto_generichash_final(&state, hash.data(), hash.size());
  return static_cast<std::uint32_t>(read_little_endian(ByteView(hash).first(4)));
}

void append_chunk(Bytes& out, ChunkKind kind, Time time, ByteView payload) {
  const ChunkHeader header{kind, static_cast<std::uint32_t>(payload.size()), time};
  append_checked_fields(out, header);
  append_little_endian(out, check_of_chunk(header, payload), 4);
  out.insert(out.end(), payload.begin(), payload.end());
}

ChunkHeader read_chunk_header(std::span<const std::uint8_t, ChunkHeader::kBytes> bytes) {
  const auto u32 = [&](std::size_t at) { return static_cast<std::uint32_t>(read_little_endian(bytes.subspan(at, 4))); };
  return {static_cast<ChunkKind>(u32(0)), u32(4), Time(static_cast<Time::rep>(read_little_endian(bytes.subspan(8, 8)))),
          u32(16)};
}

Bytes write_recording_head(const RecordingInfo& info) {
  capnp::MallocMessageBuilder message;
  auto out = message.initRoot<proto::RecordingHead>();
  out.setVersion({info.version.c_str(), info.version.size()});
  out.setWholeWorld(info.whole_world);
  out.setStarted(info.started.time_since_epoch().count());
  kj::VectorOutputStream packed;
  capnp::writePackedMessage(packed, message);
  return {packed.getArray().begin(), packed.getArray().end()};
}

std::optional<RecordingInfo> read_recording_head(ByteView payload) {
  constexpr std::size_t kMostWords = 8192;
  try {
    kj::ArrayInputStream stream({payload.data(), payload.size()});
    capnp::PackedMessageReader message(stream, {kMostWords, 4});
    const auto in = message.getRoot<proto::RecordingHead>();
    return RecordingInfo{.version = printable({in.getVersion().begin(), in.getVersion().size()}),
                         .whole_world = in.getWholeWorld(),
                         .started = WallTime(std::chrono::milliseconds(in.getStarted()))};
  } catch (const kj::Exception&) {
    return {};
  }
}

}  // namespace tidepool::detail
