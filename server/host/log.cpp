#include "server/host/log.hpp"

#include <spdlog/pattern_formatter.h>

#include <array>
#include <mutex>
#include <nlohmann/json.hpp>
#include <utility>

#include "common/base/text.hpp"
#include "common/platform/system.hpp"
#include "server/host/async_writer.hpp"
#include "tidepool/token.hpp"

namespace tidepool::detail {
namespace {

spdlog::pattern_formatter formatter_of(LogFormat format) {
  if (format == LogFormat::text) return spdlog::pattern_formatter("%Y-%m-%d %H:%M:%S.%e %^%l%$: %v");
  return spdlog::pattern_formatter(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})",
                                   spdlog::pattern_time_type::utc);
}

}  // namespace

/// spdlog only formats. Its asynchronous logger waits for its reader when it is destroyed.
class Log::Sink {
 public:
  Sink(LogLevel lowest, LogFormat format, int file)
      : terminal(detail::is_terminal(file)),
        lowest_(lowest),
        format_(format),
        formatter_(formatter_of(format)),
        writer_([file](std::span<const std::uint8_t> bytes) {
          // The next lines are tried after a failure, since a full disk may be cleared.
          write_all(file, bytes);
          return Result<void>();
        }) {}

  void write(LogLevel level, std::string_view text) {
    if (level < lowest_) return;
    const std::scoped_lock lock(mutex_);
    if (writer_.backlog() >= kMostWaitingBytes) {
      ++dropped_;
      return;
    }
    report_dropped();
    append(level, printable(text));
  }

  bool flush(Time most) {
    std::unique_lock lock(mutex_);
    report_dropped();
    lock.unlock();
    return writer_.flush(most).has_value();
  }

  const bool terminal;

 private:
  void report_dropped() {
    if (dropped_ == 0) return;
    append(LogLevel::warning,
           std::to_string(std::exchange(dropped_, 0)) + " lines were dropped while nothing read the log");
  }

  void append(LogLevel level, std::string text) {
    constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
    constexpr std::array kColours{"\033[36m", "\033[32m", "\033[33;1m", "\033[31;1m"};
    const auto rank = static_cast<std::size_t>(level);
    if (format_ == LogFormat::json) text = nlohmann::json(text).dump();
    const spdlog::details::log_msg message("tidepool", kLevels[rank], text);
    spdlog::memory_buf_t formatted;
    formatter_.format(message, formatted);
    std::string line(formatted.data(), formatted.size());
    if (terminal && format_ == LogFormat::text)
      line.insert(message.color_range_end, "\033[m").insert(message.color_range_start, kColours[rank]);
    (void)writer_.append({reinterpret_cast<const std::uint8_t*>(line.data()), line.size()});
  }

  LogLevel lowest_;
  LogFormat format_;
  std::mutex mutex_;  ///< Guards the next two members.
  spdlog::pattern_formatter formatter_;
  std::uint64_t dropped_ = 0;
  AsyncWriter writer_;
};

Log::Log(LogLevel lowest, LogFormat format, int file) : sink_(std::make_shared<Sink>(lowest, format, file)) {}

Log::~Log() {
  if (prefix_.empty()) flush(kMostWaitForReader);
}

void Log::write(LogLevel level, std::string_view text) const { sink_->write(level, prefix_ + hide_secrets(text)); }
void Log::reveal(LogLevel level, std::string_view text) const { sink_->write(level, text); }
bool Log::flush(Time most) const { return sink_->flush(most); }
bool Log::is_terminal() const { return sink_->terminal; }

}  // namespace tidepool::detail
