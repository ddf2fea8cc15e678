// Queues bytes for a file or a pipe, and writes them on its own thread, so that no tick waits.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <thread>

#include "tidepool/result.hpp"
#include "tidepool/time.hpp"

namespace tidepool::detail {

/// Safe on any thread.
class AsyncWriter {
 public:
  /// It may block. After an error it is not called again.
  using Writer = std::function<Result<void>(std::span<const std::uint8_t> bytes)>;

  explicit AsyncWriter(Writer writer);
  AsyncWriter(const AsyncWriter&) = delete;
  AsyncWriter& operator=(const AsyncWriter&) = delete;
  /// It does not wait: a thread that is stuck in a write is detached.
  ~AsyncWriter();

  /// Gives the error of an earlier write, if there has been one.
  Result<void> append(std::span<const std::uint8_t> bytes);
  /// How many bytes the writer has not been given yet.
  [[nodiscard]] std::size_t backlog() const;
  /// Waits until all is written or a write has failed, and returns which. Returns nothing if `most` passes first.
  std::optional<Result<void>> flush(Time most);

 private:
  struct State;
  std::shared_ptr<State> state_;
  std::thread thread_;
};

}  // namespace tidepool::detail
