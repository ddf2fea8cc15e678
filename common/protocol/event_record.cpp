#include "common/protocol/event_record.hpp"

namespace tidepool {

std::uint64_t Message::key() const { return shape_ != nullptr ? shape_->id.key() : 0; }

std::string_view Message::name() const {
  if (shape_ == nullptr) return {};
  return shape_->name;
}

Value Message::read(std::uint64_t member) const {
  const detail::Column* column = shape_ != nullptr ? shape_->find(member) : nullptr;
  return column != nullptr ? column->codec.load(words_ + column->offset) : Value();
}

Value Message::value(std::string_view member) const {
  const detail::Column* column = shape_ != nullptr ? shape_->find(member) : nullptr;
  return column != nullptr ? read(column->key) : Value();
}

namespace detail {

StoredMembers store_members(const Archetype& shape, const MemberValues& values, std::span<Word> words) {
  StoredMembers stored;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Column* column = shape.find(values.key(i));
    if (column == nullptr) continue;
    const Value value = values.value(i);
    const Fit fit = column->codec.assign(value, &words[column->offset]);
    if (fit == Fit::rejected) return {.rejected = column, .why = rejection(*column, value)};
    if (fit == Fit::clamped) ++stored.clamped;
  }
  return stored;
}

void write_members(BitWriter& out, const Archetype& shape, const Word* words) {
  for (const Column& column : shape.layout(Part::shared).columns) column.codec.write(out, words + column.offset);
}

bool read_members(BitReader& in, const Archetype& shape, Word* words) {
  for (const Column& column : shape.layout(Part::shared).columns) column.codec.read(in, words + column.offset);
  return in.ok() && in.done();
}

void write_event(BitWriter& out, const EventHead& head, const Word* words) {
  out.clear();
  out.golomb(head.shape->number, 2);
  write_id(out, head.about);
  write_members(out, *head.shape, words);
}

EventHead read_event(ByteView record, const Catalog& catalog, Sender sender, bool reliable, std::vector<Word>& words) {
  BitReader in(record);
  const std::uint64_t claimed = in.golomb(2);
  const ActorId about = read_id(in);
  const std::vector<EventDesc>& kinds = catalog.manifest().events;
  if (claimed >= kinds.size()) return {};
  const auto number = static_cast<std::size_t>(claimed);
  if (kinds[number].sender != sender || kinds[number].reliable != reliable) return {};
  const Archetype& shape = catalog.event(number);
  const std::size_t first = words.size();
  words.resize(first + shape.initial.size());
  if (read_members(in, shape, words.data() + first)) return {&shape, about};
  words.resize(first);
  return {};
}

void append_varint(Bytes& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<std::uint8_t>(value | 0x80));
  out.push_back(static_cast<std::uint8_t>(value));
}

void append_counted(Bytes& batch, ByteView record) {
  append_varint(batch, record.size());
  batch.insert(batch.end(), record.begin(), record.end());
}

}  // namespace detail
}  // namespace tidepool
