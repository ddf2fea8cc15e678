// The exact state that a pawn's steps carry from tick to tick, and its wire format for corrections.
#pragma once

#include "common/schema/catalog.hpp"

namespace tidepool::detail {

struct PawnSimState : PawnState {
  Vec3 remainder{};  ///< As in `MoveState`.
  float speed_factor = 1;
  bool alive = true;
  bool pushed = false;
  Tick tick = 0;  ///< As `PawnStep::tick`. Zero until a step asks for it.
  std::array<PawnStep::Counters, StepDesc::kMaxSteps> counters{};
};

struct PawnSnapshot {
  ActorId id{};
  const Archetype* pool = nullptr;
  PawnSimState state{};
  std::vector<Word> row{};
};

/// Writes the state and the predicted columns without quantising them. Equal pawns give equal bits.
void write_snapshot(BitWriter& out, const Catalog& catalog, const PawnSnapshot& pawn);
/// Safe on any bytes. The other columns get their initial values.
void read_snapshot(BitReader& in, const Catalog& catalog, PawnSnapshot& pawn);

/// A client sends this with each input, so that the server sends the pawn only if it differs. It depends on the
/// input's number, so a collision does not repeat on the next input.
std::uint16_t snapshot_checksum(ByteView snapshot, std::uint16_t input);

}  // namespace tidepool::detail
