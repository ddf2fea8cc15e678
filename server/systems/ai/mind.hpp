// Everything that the AI system knows of one life. A new life starts from a new one of these, so nothing carries over.
#pragma once

#include <array>

#include "server/systems/ai/steering.hpp"
#include "server/systems/ai/tree.hpp"

namespace tidepool::detail {

struct Mind {
  struct Note {
    std::uint64_t key = 0;
    std::array<std::byte, kMaxNoteBytes> value{};
  };

  ActorId id{};  ///< Null once the life has ended and its leaves have been stopped.
  Life* life = nullptr;
  const Tree* tree = nullptr;
  std::byte* block = nullptr;    ///< Laid out as `tree->fresh`.
  const Tree* wanted = nullptr;  ///< Is `tree`, or takes its place before it next thinks if `changes_tree`.
  Course course{};
  MoveWish wish{};
  Vec3 home{};
  bool has_home = false;
  bool changes_tree = true;
  bool paused = false;
  std::uint8_t note_count = 0;
  std::array<Note, Blackboard::kMaxEntries> notes{};
};

}  // namespace tidepool::detail
