#include "server/launcher/recording_file.hpp"

#include <condition_variable>
#include <ctime>
#include <filesystem>
#include <mutex>
#include <thread>
#include <utility>

#include "tidepool/value.hpp"

namespace tidepool::detail {
namespace {

/// Beside the wait for clients, it keeps a stop within 2 s.
constexpr Time kMostWaitForDisk = std::chrono::milliseconds(500);

std::string dated_name(int attempt) {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%Y%m%d-%H%M%S", gmtime_r(&now, &utc));
  return "tidepool-" + std::string(date.data()) + (attempt > 1 ? "-" + std::to_string(attempt) : "") + ".tprec";
}

}  // namespace

/// Its thread shares it, so that one that the disk has stuck can be left behind.
struct RecordingFile::Spool {
  void write_all(const RecordingSink& sink) {
    std::unique_lock lock(mutex);
    while (true) {
      changed.wait(lock, [this] { return closed || !waiting.empty(); });
      if (waiting.empty()) break;
      const Bytes taken = std::exchange(waiting, {});
      lock.unlock();
      const Result<void> written = sink(taken);
      lock.lock();
      if (written) continue;
      outcome = written;
      break;
    }
    done = true;
    changed.notify_all();
  }

  std::mutex mutex;
  std::condition_variable changed;
  Bytes waiting;
  Result<void> outcome;
  bool closed = false;
  bool done = false;
  std::thread thread;
};

Result<RecordingFile> RecordingFile::create(const std::string& path) {
  constexpr int kMostAttempts = 100;
  std::error_code unknown;
  const bool in_folder = std::filesystem::is_directory(path, unknown);
  // Servers that share the folder may start in one second.
  for (int attempt = 1;; ++attempt) {
    const std::string name = in_folder ? (std::filesystem::path(path) / dated_name(attempt)).string() : path;
    auto sink = record_to_file(name);
    if (sink) return RecordingFile(name, std::move(*sink));
    if (!in_folder || attempt == kMostAttempts || !std::filesystem::exists(name, unknown)) return sink.error();
  }
}

RecordingFile::RecordingFile(std::string path, RecordingSink sink)
    : path_(std::move(path)), spool_(std::make_shared<Spool>()) {
  spool_->thread = std::thread([spool = spool_, sink = std::move(sink)] { spool->write_all(sink); });
}

RecordingFile::~RecordingFile() {
  if (spool_ && spool_->thread.joinable()) (void)finish();
}

RecordingSink RecordingFile::sink() const {
  return [spool = spool_, path = path_](std::span<const std::uint8_t> bytes) -> Result<void> {
    const std::scoped_lock lock(spool->mutex);
    if (spool->outcome && spool->waiting.size() > kMostWaitingBytes)
      spool->outcome = Error{ErrorCode::limit_reached, path + ": the disk is over 64 MiB behind"};
    if (spool->outcome) spool->waiting.insert(spool->waiting.end(), bytes.begin(), bytes.end());
    spool->changed.notify_all();
    return spool->outcome;
  };
}

Result<void> RecordingFile::finish() {
  std::unique_lock lock(spool_->mutex);
  spool_->closed = true;
  spool_->changed.notify_all();
  if (!spool_->changed.wait_for(lock, kMostWaitForDisk, [this] { return spool_->done; })) {
    spool_->thread.detach();
    return Error{ErrorCode::limit_reached, path_ + ": the disk did not take its end in time"};
  }
  spool_->thread.join();
  return spool_->outcome;
}

}  // namespace tidepool::detail
