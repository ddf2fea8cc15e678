#include "server/world/fields.hpp"

#include "common/base/text.hpp"
#include "common/protocol/event_record.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {
namespace {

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
  if (column != nullptr && !column->built_in) return write_column(life, *column, value);
  const Archetype& own = life.pool->archetype();
  world_of(life).reject(key ^ own.id.key(), world_of(life).catalog().why_not_a_field(own, key));
  return false;
}

bool write_column(Life& life, const Column& column, const Value& value) {
  FieldWords fresh;
  const Fit fit = column.codec.assign(value, fresh.data());
  if (fit == Fit::rejected) [[unlikely]] {
    world_of(life).reject(column.key, rejection(column, value));
    return false;
  }
  if (fit == Fit::clamped) ++world_of(life).stats().clamped_writes;
  for (std::uint32_t i = 0; i < column.codec.words(); ++i) write_word(life, column.offset + i, fresh[i]);
  return true;
}

Result<void> assign_members(WorldState& world, const Archetype& shape, const MemberValues& values,
                            std::span<Word> row) {
  StoredMembers stored = store_members(shape, values, row);
  if (stored.rejected != nullptr) return world.reject(stored.rejected->key, std::move(stored.why));
  world.stats().clamped_writes += stored.clamped;
  return {};
}

void write_word(Life& life, std::uint32_t offset, Word value) {
  if (std::exchange(life.words[offset], value) == value) return;
  world_of(life).mark(life, dirt::kFields);
  if (const ActorPool::Hooks& hooks = life.pool->hooks(); offset == hooks.watched_word)
    hooks.watcher->on_watched_word(life);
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
  if (column != nullptr) return write(column->key, value);
  if (writable() != nullptr) {
    const Archetype& own = life_->pool->archetype();
    world_of(*life_).reject(hash_name(field, own.id.key()), own.title() + " has no field " + quote(field));
  }
  return false;
}

}  // namespace tidepool::detail
