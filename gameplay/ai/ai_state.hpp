// Everything that the AI system knows of one life. A new life starts from a new one of these, so nothing carries over.
#pragma once

#include <array>

#include "gameplay/ai/crowd.hpp"
#include "gameplay/ai/route.hpp"
#include "gameplay/ai/tree.hpp"

namespace tidepool::detail {

struct Entity;

/// Where a leaf asked to go in this tick. With no speed, none did.
struct MoveWish {
  Vec3 goal{};
  MoveToOptions options{.speed = 0};
};

/// The straight line that an AI is on. With no speed, it is on none.
struct Course {
  float speed = 0;
  std::uint32_t body = Crowd::kNobody;
  Tick ends = 0;
  bool crowded = false;
};

/// The room that the actors of a pool take, in metres.
struct Physique {
  float spacing = 0;
  float lift = 0;  ///< From the ground to its position.
};

struct AiState {
  struct Note {
    std::uint64_t key = 0;
    std::array<std::byte, kMaxNoteBytes> value{};
  };

  ActorId id{};  ///< Null once the life has ended and its leaves have been stopped.
  Entity* entity = nullptr;
  const Tree* tree = nullptr;
  std::byte* block = nullptr;    ///< Laid out as `tree->fresh`.
  const Tree* wanted = nullptr;  ///< Is `tree`, or takes its place before it next thinks if `changes_tree`.
  Physique build{};
  Course course{};
  MoveWish wish{};
  Vec3 home{};
  bool has_home = false;
  bool changes_tree = true;
  bool paused = false;
  bool awaits_path = false;
  std::uint8_t note_count = 0;
  std::array<Note, Blackboard::kMaxEntries> notes{};
  // Only a level with a navigator touches these.
  Vec3 stands{};     ///< Its position when it is at its route's place.
  Vec3 remainder{};  ///< Of its last step, as in `MoveState`.
  Route route{};
};

}  // namespace tidepool::detail
