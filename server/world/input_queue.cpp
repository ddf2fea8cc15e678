#include "server/world/input_queue.hpp"

namespace tidepool::detail {

InputQueue::InputQueue(std::size_t words, Tick most_waiting, Tick window)
    : most_waiting_(most_waiting), window_(window) {
  // Each place of the ring keeps its row, and they all come round.
  current_.words.reserve(words);
  while (waiting_.size() < std::bit_ceil(static_cast<std::size_t>(most_waiting)))
    waiting_.extend().words.reserve(words);
  waiting_.clear();
}

bool InputQueue::push(const NumberedInput& input) {
  const bool room = static_cast<Tick>(waiting_.size()) < most_waiting_;
  if (!room) waiting_.pop_front();
  waiting_.extend() = input;
  return room;
}

void InputQueue::clear() {
  waiting_.clear();
  current_.words.clear();
  current_.viewed = 0;
  current_.check.reset();
  current_tick_ = 0;
}

void InputQueue::take(Tick now) {
  if (!waiting_.empty()) {
    std::swap(current_, waiting_.front());
    waiting_.pop_front();
    current_tick_ = now;
  }
  if (now % window_ == 0) least_ = {waiting_.size(), least_[0]};
  least_[0] = std::min(least_[0], waiting_.size());
}

}  // namespace tidepool::detail
