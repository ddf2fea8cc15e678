#include "common/snapshot/item.hpp"

namespace tidepool::detail {
namespace {

/// Columns are masked in groups, so that one that did not change costs a quarter of a bit. An actor's built-in fields,
/// which seldom change, are exactly its first group.
constexpr std::size_t kGroup = 4, kActorBuiltIns = 5;

std::span<const Column> group_at(const Layout& layout, std::size_t first) {
  const std::size_t size = first == 0 && layout.has_motion ? kActorBuiltIns : kGroup;
  return std::span(layout.columns).subspan(first, std::min(size, layout.columns.size() - first));
}

void write_id_in_pool(BitWriter& out, ActorId id) {
  out.sized(id.index(), 4);
  out.sized(id.generation() - 1);
}

ActorId read_id_in_pool(BitReader& in, const Archetype& pool) {
  const std::uint64_t index = in.at_most(in.sized(4), low_bits(ActorId::kIndexBits));
  const std::uint64_t generation = in.at_most(in.sized(), ActorId::kMaxGeneration - 1) + 1;
  return {pool.number, static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(generation)};
}

const Start* place_of(const PreviousItem& before) {
  return before.layout != nullptr && before.layout->has_motion ? &before.place : nullptr;
}

}  // namespace

void write_fields(BitWriter& out, const Layout& layout, const Word* base, const Word* now) {
  for (std::size_t first = 0; first < layout.columns.size();) {
    const auto group = group_at(layout, first);
    first += group.size();
    std::uint64_t mask = 0;
    for (std::size_t i = 0; i < group.size(); ++i) {
      const std::uint32_t at = group[i].offset - layout.first_word;
      for (std::uint32_t word = at; word < at + group[i].codec.words(); ++word)
        mask |= (now[word] != base[word] ? 1U : 0U) << i;
    }
    out.flag(mask != 0);
    if (mask == 0) continue;
    if (group.size() > 1) out.write(mask, static_cast<int>(group.size()));
    for (std::size_t i = 0; i < group.size(); ++i) {
      if ((mask >> i & 1) != 0) group[i].codec.write(out, now + (group[i].offset - layout.first_word));
    }
  }
}

void read_fields(BitReader& in, const Layout& layout, Word* words) {
  for (std::size_t first = 0; first < layout.columns.size();) {
    const auto group = group_at(layout, first);
    first += group.size();
    if (!in.flag()) continue;
    const std::uint64_t mask = group.size() > 1 ? in.read(static_cast<int>(group.size())) : 1;
    for (std::size_t i = 0; i < group.size(); ++i) {
      if ((mask >> i & 1) != 0) group[i].codec.read(in, words + (group[i].offset - layout.first_word));
    }
  }
}

void write_identity(BitWriter& out, ActorId id, const Layout& layout) {
  out.golomb(id.pool_number(), 3);
  write_id_in_pool(out, id);
  if (layout.archetype->has_owner_only_fields()) out.flag(layout.part == Part::owner_only);
}

const Layout* read_identity(BitReader& in, const Catalog& catalog, ActorId& id) {
  const Archetype& pool = catalog.pool(static_cast<std::size_t>(in.at_most(in.golomb(3), catalog.pool_count() - 1)));
  id = read_id_in_pool(in, pool);
  const Part part = pool.has_owner_only_fields() && in.flag() ? Part::owner_only : Part::shared;
  return in.ok() ? &pool.layout(part) : nullptr;
}

void write_all_fields(BitWriter& out, const Item& item) {
  write_fields(out, *item.layout, item.layout->initial.data(), item.words.data());
}

void read_all_fields(BitReader& in, Item& item) {
  item.words = item.layout->initial;
  read_fields(in, *item.layout, item.words.data());
}

void write_item(BitWriter& out, const Catalog& catalog, const Item& item, Tick now, PreviousItem& before) {
  const bool first = before.layout == nullptr;
  if (!first) out.flag(item.layout == before.layout);
  if (item.layout == before.layout) {
    write_id_in_pool(out, item.id);
  } else {
    write_identity(out, item.id, *item.layout);
  }
  if (!first) out.flag(item.born == before.born);
  if (first || item.born != before.born) out.sized(static_cast<std::uint64_t>(now - item.born), 0);
  if (item.layout->has_motion) catalog.space().write_motion(out, item.motion, item.trend, now, place_of(before));
  write_all_fields(out, item);
  before = {item.layout, item.born, item.motion.position.start};
}

bool read_item(BitReader& in, const Catalog& catalog, Item& item, Tick now, PreviousItem& before) {
  const bool first = before.layout == nullptr;
  if (!first && in.flag()) {
    item.layout = before.layout;
    item.id = read_id_in_pool(in, *item.layout->archetype);
  } else {
    item.layout = read_identity(in, catalog, item.id);
  }
  if (item.layout == nullptr) return false;
  item.born = !first && in.flag() ? before.born
                                  : now - static_cast<Tick>(in.at_most(in.sized(0), static_cast<std::uint64_t>(now)));
  item.trend = {};
  item.motion = item.layout->has_motion ? catalog.space().read_motion(in, item.trend, now, place_of(before)) : Motion{};
  read_all_fields(in, item);
  before = {item.layout, item.born, item.motion.position.start};
  return in.ok();
}

}  // namespace tidepool::detail
