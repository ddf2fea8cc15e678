// The server's log, on standard error.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace tidepool::detail {

enum class LogLevel : std::uint8_t { debug, info, warning, error };
enum class LogFormat : std::uint8_t { text, json };

/// Safe on any thread.
class Log {
 public:
  explicit Log(LogLevel lowest, LogFormat format = LogFormat::text);
  ~Log();

  /// `text` is never read as a format, and comes out as one printable line, with any key or token hidden.
  void write(LogLevel level, std::string_view text) const;

 private:
  struct Sink;
  std::unique_ptr<Sink> sink_;
  LogFormat format_;
};

}  // namespace tidepool::detail
