#include "server/world/fields.hpp"

#include "server/world/world_state.hpp"

namespace tidepool::detail {
namespace {

constexpr std::size_t kMaxFieldWords = limits::kMaxTextLength / sizeof(Word) + 1;

const Column* find_column(const Life& life, std::uint64_t key) {
  return world_of(life).catalog().find_column(life.pool->archetype(), key);
}

}  // namespace

Value read_field(const Life& life, std::uint64_t key) {
  const Column* column = find_column(life, key);
  if (column == nullptr) return {};
  const Word* words = life.words + column->offset;
  if (column->codec.type() == FieldType::actor && world_of(life).find_actor(ActorId(*words)) == nullptr)
    return ActorId();
  return column->codec.load(words);
}

bool write_field(Life& life, std::uint64_t key, const Value& value) {
  const Column* column = find_column(life, key);
  if (column == nullptr || column->built_in) {
    ++world_of(life).stats().rejected_writes;
    return false;
  }
  write_column(life, *column, value);
  return true;
}

void write_column(Life& life, const Column& column, const Value& value) {
  std::array<Word, kMaxFieldWords> fresh;
  if (!column.codec.store(value, fresh.data())) ++world_of(life).stats().clamped_writes;
  for (std::uint32_t i = 0; i < column.codec.words(); ++i) write_word(life, column.offset + i, fresh[i]);
}

void write_word(Life& life, std::uint32_t offset, Word value) {
  if (std::exchange(life.words[offset], value) != value) world_of(life).mark(life, dirt::kFields);
}

LifeView::LifeView(Life& life) : life_(&life), id_(life.id) {}

Life* LifeView::readable() const { return life_->id == id_ ? life_ : nullptr; }

Life* LifeView::writable() const { return life_->id == id_ && life_->active ? life_ : nullptr; }

Value LifeView::read(std::uint64_t key) const { return readable() != nullptr ? read_field(*life_, key) : Value(); }

bool LifeView::write(std::uint64_t key, const Value& value) const {
  return writable() != nullptr && write_field(*life_, key, value);
}

Value LifeView::value(std::string_view field) const {
  const Column* column = life_->pool->archetype().find(field);
  return column != nullptr ? read(column->key) : Value();
}

bool LifeView::set_value(std::string_view field, const Value& value) const {
  const Column* column = life_->pool->archetype().find(field);
  const bool fits = column != nullptr && read(column->key).index() == value.index();
  return write(fits ? column->key : 0, value);
}

}  // namespace tidepool::detail
