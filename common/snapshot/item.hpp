// An item of a keyed array, and its encoding. An item is the shared or the owner-only part of one entity.
#pragma once

#include <vector>

#include "common/schema/catalog.hpp"

namespace tidepool::detail {

struct Item {
  Motion motion{};  ///< Relative to the parent's socket while attached.
  ActorId id{};
  const Layout* layout = nullptr;
  Tick born = 0;
  std::vector<Word> words{};  ///< The values of the layout's columns.
  Trend trend{};              ///< Of its position.

  /// The tick at which a one-shot effect ends, on both sides and with no message. Zero for any other item.
  [[nodiscard]] Tick expiry() const {
    const bool one_shot = layout->has_motion && layout->archetype->is_effect && words[kLengthWord] != 0;
    return one_shot ? born + static_cast<Tick>(words[kLengthWord] & low_bits(48)) : 0;
  }
  bool operator==(const Item&) const = default;
};

/// Which of an item's three pieces a change carries.
using Pieces = std::uint8_t;
inline constexpr Pieces kPosition = 1, kRotation = 2, kFields = 4, kAllPieces = 7;

/// Two bits for motion alone, three for nothing, and five with fields.
inline void write_pieces(BitWriter& out, Pieces pieces) {
  if (pieces >= kFields) {
    out.write(0b100U | (pieces & 3U) << 3, 5);
  } else {
    out.write(pieces, pieces != 0 ? 2 : 3);
  }
}
inline Pieces read_pieces(BitReader& in) {
  const std::uint64_t motion = in.read(2);
  return static_cast<Pieces>(motion == 0 && in.flag() ? kFields | in.read(2) : motion);
}

/// Writes the columns of `now` that differ from `base`, for a reader that has `base`.
void write_fields(BitWriter& out, const Layout& layout, const Word* base, const Word* now);
void read_fields(BitReader& in, const Layout& layout, Word* words);

/// Writes the entity's id and which part this is. Reading gives null if the input names no such thing.
void write_identity(BitWriter& out, ActorId id, const Layout& layout);
const Layout* read_identity(BitReader& in, const Catalog& catalog, ActorId& id);

/// Writes the columns that differ from their initial values.
void write_all_fields(BitWriter& out, const Item& item);
void read_all_fields(BitReader& in, Item& item);

/// A block's last whole item, against which the next is coded, since it is often similar. Empty before the first.
struct PreviousItem {
  const Layout* layout = nullptr;
  Tick born = 0;
  Start place{};
};

/// Writes a whole item, and updates `before`. Reading gives false if the input is malformed.
void write_item(BitWriter& out, const Catalog& catalog, const Item& item, Tick now, PreviousItem& before);
bool read_item(BitReader& in, const Catalog& catalog, Item& item, Tick now, PreviousItem& before);

}  // namespace tidepool::detail
