#include "server/host/async_writer.hpp"

#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

namespace tidepool::detail {

/// The thread shares ownership of it, so that a stuck thread can be detached.
struct AsyncWriter::State {
  [[nodiscard]] bool idle() const { return !outcome || (waiting.empty() && !writing); }

  void write_all(const Writer& writer) {
    std::unique_lock lock(mutex);
    while (outcome) {
      changed.wait(lock, [this] { return closed || !waiting.empty(); });
      if (closed) break;
      const std::vector<std::uint8_t> taken = std::exchange(waiting, {});
      writing = true;
      lock.unlock();
      Result<void> written = writer(taken);
      lock.lock();
      writing = false;
      outcome = std::move(written);
      changed.notify_all();
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::vector<std::uint8_t> waiting;
  Result<void> outcome;
  bool writing = false;
  bool closed = false;
};

AsyncWriter::AsyncWriter(Writer writer)
    : state_(std::make_shared<State>()),
      thread_([state = state_, writer = std::move(writer)] { state->write_all(writer); }) {}

AsyncWriter::~AsyncWriter() {
  std::unique_lock lock(state_->mutex);
  state_->closed = true;
  state_->changed.notify_all();
  const bool stuck = state_->writing;
  lock.unlock();
  if (stuck) {
    thread_.detach();
  } else {
    thread_.join();
  }
}

Result<void> AsyncWriter::append(std::span<const std::uint8_t> bytes) {
  const std::scoped_lock lock(state_->mutex);
  if (state_->outcome) state_->waiting.insert(state_->waiting.end(), bytes.begin(), bytes.end());
  state_->changed.notify_all();
  return state_->outcome;
}

std::size_t AsyncWriter::backlog() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->waiting.size();
}

std::optional<Result<void>> AsyncWriter::flush(Time most) {
  std::unique_lock lock(state_->mutex);
  if (!state_->changed.wait_for(lock, most, [this] { return state_->idle(); })) return {};
  return state_->outcome;
}

}  // namespace tidepool::detail
