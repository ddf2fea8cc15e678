// All that one step of a pawn hands to the next, and how it travels to the pawn's owner.
#pragma once

#include "common/schema/catalog.hpp"

namespace tidepool::detail {

struct PawnFacts : PawnState {
  Vec3 remainder{};  ///< As in `MoveState`.
  float speed_factor = 1;
  bool alive = true;
  bool pushed = false;
  std::uint32_t cooldown = 0;  ///< Steps until the stock weapon may fire again.
  std::uint32_t reload = 0;    ///< Steps until it is full again. Zero unless it is empty.
};

struct PawnSnapshot {
  ActorId id{};
  const Archetype* pool = nullptr;
  PawnFacts facts{};
  std::vector<Word> row{};
};

/// Calls `visit` with each column of `pool` that a step may write.
template <class Visit>
void for_each_predicted(const Catalog& catalog, const Archetype& pool, Visit visit) {
  visit(*pool.find("$jumps"));
  for (const std::string& name : catalog.manifest().controls.fields) {
    if (const Column* column = pool.find(name)) visit(*column);
  }
}

/// Bit for bit, but of the row only the predicted columns. Equal pawns give equal bits.
void write_snapshot(BitWriter& out, const Catalog& catalog, const PawnSnapshot& pawn);
/// Safe on any bytes. The other columns get their initial values.
void read_snapshot(BitReader& in, const Catalog& catalog, PawnSnapshot& pawn);

/// What a client sends with an input, so that the server need send the pawn only if it differs. It depends on the
/// input's number, so two pawns that differ do not pass for equal twice running.
std::uint16_t check_of(ByteView snapshot, std::uint16_t input);

}  // namespace tidepool::detail
