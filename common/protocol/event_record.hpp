// Writes and reads the bits of an event, or of an input's members.
#pragma once

#include "common/codec/bytes.hpp"
#include "common/schema/catalog.hpp"

namespace tidepool::detail {

struct StoredMembers {
  std::uint32_t clamped = 0;         ///< How many saturated.
  const Column* rejected = nullptr;  ///< The first whose value does not fit. The row must then be thrown away.
  std::string why{};
};

/// Writes these values into `words`, a row of `shape`. A member that the shape does not have is passed over.
StoredMembers store_members(const Archetype& shape, const MemberValues& values, std::span<Word> words);
void write_members(BitWriter& out, const Archetype& shape, const Word* words);
/// False unless the rest of the input is exactly such a row, with every value in its range.
bool read_members(BitReader& in, const Archetype& shape, Word* words);

struct EventHead {
  const Archetype* shape = nullptr;
  ActorId about{};
};

void write_event(BitWriter& out, const EventHead& head, const Word* words);
/// Appends its row to `words`. Safe on any bytes: the shape is null unless they are an event that `sender` may send
/// on that channel.
EventHead read_event(ByteView record, const Catalog& catalog, Sender sender, bool reliable, std::vector<Word>& words);

void append_varint(Bytes& out, std::uint64_t value);
/// Appends a record and its length, which `ByteReader::counted` reads.
void append_counted(Bytes& batch, ByteView record);

}  // namespace tidepool::detail
