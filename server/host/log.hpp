// The server's log, on standard error.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "tidepool/time.hpp"

namespace tidepool::detail {

enum class LogLevel : std::uint8_t { debug, info, warning, error };
enum class LogFormat : std::uint8_t { text, json };

/// Safe on any thread. No write waits for whatever reads the log.
class Log {
 public:
  /// While its reader is this far behind, lines are dropped and counted.
  static constexpr std::size_t kMostWaitingBytes = 1 << 20;
  /// How long a server that is stopping waits for its last lines to be read.
  static constexpr Time kMostWaitForReader = std::chrono::milliseconds(500);
  static constexpr int kStandardError = 2;

  explicit Log(LogLevel lowest, LogFormat format = LogFormat::text, int file = kStandardError);
  /// Writes to the same place as `shared`, with `prefix` before each line.
  Log(const Log& shared, std::string prefix) : sink_(shared.sink_), prefix_(std::move(prefix)) {}
  ~Log();

  /// `text` is never read as a format, and comes out as one printable line, with any key or token hidden.
  void write(LogLevel level, std::string_view text) const;
  /// The same, but it hides nothing.
  void reveal(LogLevel level, std::string_view text) const;
  /// Waits for every line to be written. False if `most` passes first.
  bool flush(Time most) const;
  [[nodiscard]] bool is_terminal() const;

 private:
  class Sink;
  std::shared_ptr<Sink> sink_;
  std::string prefix_;
};

}  // namespace tidepool::detail
