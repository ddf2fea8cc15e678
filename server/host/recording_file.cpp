#include "server/host/recording_file.hpp"

#include <spdlog/fmt/chrono.h>

#include <ctime>
#include <filesystem>
#include <utility>

#include "server/host/async_writer.hpp"

namespace tidepool::detail {
namespace {

/// Together with the wait for clients, this keeps a stop within 2 s.
constexpr Time kMostWaitForDisk = std::chrono::milliseconds(500);

std::string dated_name(const std::string& match, int attempt) {
  return fmt::format("tidepool-{:%Y%m%d-%H%M%S}", fmt::gmtime(std::time(nullptr))) +
         (match.empty() ? "" : "-" + match) + (attempt > 1 ? "-" + std::to_string(attempt) : "") + ".tprec";
}

}  // namespace

Result<RecordingFile> RecordingFile::create(const std::string& path, const std::string& match) {
  constexpr int kMostAttempts = 100;
  std::error_code unknown;
  const bool in_folder = std::filesystem::is_directory(path, unknown);
  // Servers that share the folder may start in one second.
  for (int attempt = 1;; ++attempt) {
    const std::string name = in_folder ? (std::filesystem::path(path) / dated_name(match, attempt)).string() : path;
    auto sink = record_to_file(name);
    if (sink) return RecordingFile(name, std::move(*sink));
    if (!in_folder || attempt == kMostAttempts || !std::filesystem::exists(name, unknown)) return sink.error();
  }
}

RecordingFile::RecordingFile(std::string path, RecordingSink sink)
    : path_(std::move(path)), writer_(std::make_shared<AsyncWriter>(std::move(sink))) {}

RecordingFile::~RecordingFile() {
  if (writer_) (void)finish();
}

RecordingSink RecordingFile::sink() const {
  return [weak = std::weak_ptr(writer_), path = path_](std::span<const std::uint8_t> bytes) -> Result<void> {
    const std::shared_ptr<AsyncWriter> writer = weak.lock();
    if (!writer) return Error{ErrorCode::bad_file, path + ": it has been closed"};
    if (writer->backlog() > kMostWaitingBytes)
      return Error{ErrorCode::limit_reached, path + ": the disk is over 64 MiB behind"};
    return writer->append(bytes);
  };
}

Result<void> RecordingFile::finish() {
  const std::optional<Result<void>> written = std::exchange(writer_, nullptr)->flush(kMostWaitForDisk);
  return written.value_or(Error{ErrorCode::limit_reached, path_ + ": the disk did not take its end in time"});
}

}  // namespace tidepool::detail
