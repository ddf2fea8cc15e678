// Takes clients' inputs off the wire, each once, and tells clients how far the server has got with them.
#pragma once

#include "common/sim/snapshot.hpp"
#include "server/replication/feed.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

/// What is known of one client's inputs of one kind.
struct InputMark {
  std::optional<std::uint16_t> newest{};
  bool wants_reports = false;
};

class InputDesk {
 public:
  explicit InputDesk(WorldState& world);

  /// `marks` has one for each kind. False if the record is malformed.
  [[nodiscard]] bool take(Life& player, std::span<InputMark> marks, const InputRecord& record);
  /// Once the tick's rules have run.
  void report(const Life& player, std::span<const InputMark> marks, Feed& feed);

 private:
  /// The pawn, if the client has predicted it otherwise after that input.
  const PawnSnapshot* mispredicted(const Life& player, const NumberedInput& input);

  WorldState& world_;
  const Archetype* steering_;  ///< The kind that steps pawns, if any.
  Tick report_ticks_;
  std::array<NumberedInput, BatchHead::kMaxCount> batch_;  ///< Newest first.
  BitWriter bits_;
};

}  // namespace tidepool::detail
