#include "tidepool/blackboard.hpp"

#include <cstring>

#include "gameplay/ai/ai_state.hpp"

namespace tidepool {
namespace {

detail::AiState::BlackboardEntry* find_entry(detail::AiState* ai, std::uint64_t key) {
  if (ai == nullptr) return nullptr;
  for (detail::AiState::BlackboardEntry& entry : std::span(ai->blackboard.data(), ai->blackboard_size)) {
    if (entry.key == key) return &entry;
  }
  return nullptr;
}

}  // namespace

detail::AiState* Blackboard::living() const { return ai_ != nullptr && ai_->id == id_ ? ai_ : nullptr; }

std::size_t Blackboard::size() const { return living() != nullptr ? ai_->blackboard_size : 0; }

bool Blackboard::read(std::uint64_t key, void* value, std::size_t bytes) const {
  const auto* entry = find_entry(living(), key);
  if (entry != nullptr) std::memcpy(value, entry->value.data(), bytes);
  return entry != nullptr;
}

bool Blackboard::write(std::uint64_t key, const void* value, std::size_t bytes) const {
  auto* entry = find_entry(living(), key);
  if (entry == nullptr) {
    if (living() == nullptr || ai_->blackboard_size == kMaxEntries) return false;
    entry = &ai_->blackboard[ai_->blackboard_size++];
    entry->key = key;
  }
  std::memcpy(entry->value.data(), value, bytes);
  return true;
}

bool Blackboard::remove(std::uint64_t key) const {
  auto* entry = find_entry(living(), key);
  if (entry != nullptr) *entry = ai_->blackboard[--ai_->blackboard_size];
  return entry != nullptr;
}

}  // namespace tidepool
