// The server's log, on standard error.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace tidepool::detail {

enum class LogLevel : std::uint8_t { debug, info, warning, error };

class Log {
 public:
  explicit Log(LogLevel lowest);
  ~Log();

  /// `text` is never read as a format, and comes out as one printable line, with any key or token hidden.
  void write(LogLevel level, std::string_view text) const;

 private:
  struct Sink;
  std::unique_ptr<Sink> sink_;
};

}  // namespace tidepool::detail
