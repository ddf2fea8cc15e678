#include "server/launcher/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <array>
#include <nlohmann/json.hpp>

#include "common/base/text.hpp"
#include "tidepool/token.hpp"

namespace tidepool::detail {
namespace {

spdlog::level::level_enum to_spdlog(LogLevel level) {
  constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  return kLevels[static_cast<std::size_t>(level)];
}

}  // namespace

// Not registered with spdlog, so a game's own loggers are left alone.
struct Log::Sink {
  spdlog::logger logger{"tidepool", std::make_shared<spdlog::sinks::stderr_color_sink_mt>()};
};

Log::Log(LogLevel lowest, LogFormat format) : sink_(std::make_unique<Sink>()), format_(format) {
  if (format == LogFormat::json) {
    sink_->logger.set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})",
                              spdlog::pattern_time_type::utc);
  } else {
    sink_->logger.set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$: %v");
  }
  sink_->logger.set_level(to_spdlog(lowest));
}

Log::~Log() = default;

void Log::write(LogLevel level, std::string_view text) const {
  std::string line = printable(hide_secrets(text));
  if (format_ == LogFormat::json) line = nlohmann::json(line).dump();
  sink_->logger.log(to_spdlog(level), spdlog::string_view_t(line));
}

}  // namespace tidepool::detail
