#include "tidepool/blackboard.hpp"

#include <cstring>

#include "gameplay/ai/ai_state.hpp"

namespace tidepool {
namespace {

detail::AiState::Note* find_note(detail::AiState* mind, std::uint64_t key) {
  if (mind == nullptr) return nullptr;
  for (detail::AiState::Note& note : std::span(mind->notes.data(), mind->note_count)) {
    if (note.key == key) return &note;
  }
  return nullptr;
}

}  // namespace

detail::AiState* Blackboard::living() const { return mind_ != nullptr && mind_->id == id_ ? mind_ : nullptr; }

std::size_t Blackboard::size() const { return living() != nullptr ? mind_->note_count : 0; }

bool Blackboard::read(std::uint64_t key, void* value, std::size_t bytes) const {
  const auto* note = find_note(living(), key);
  if (note != nullptr) std::memcpy(value, note->value.data(), bytes);
  return note != nullptr;
}

bool Blackboard::write(std::uint64_t key, const void* value, std::size_t bytes) const {
  auto* note = find_note(living(), key);
  if (note == nullptr) {
    if (living() == nullptr || mind_->note_count == kMaxEntries) return false;
    note = &mind_->notes[mind_->note_count++];
    note->key = key;
  }
  std::memcpy(note->value.data(), value, bytes);
  return true;
}

bool Blackboard::remove(std::uint64_t key) const {
  auto* note = find_note(living(), key);
  if (note != nullptr) *note = mind_->notes[--mind_->note_count];
  return note != nullptr;
}

}  // namespace tidepool
