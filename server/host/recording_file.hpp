// The file of `--record`. A thread of its own writes it, so that no tick waits for the disk.
#pragma once

#include <memory>

#include "tidepool/recording.hpp"

namespace tidepool::detail {

class AsyncWriter;

class RecordingFile {
 public:
  /// A disk that falls this far behind ends the recording.
  static constexpr std::size_t kMostWaitingBytes = 64 << 20;

  /// If `path` is an existing folder, the file is made in it and named by the time and any `match`. Fails as
  /// `record_to_file` does.
  static Result<RecordingFile> create(const std::string& path, const std::string& match = {});
  /// Writes to `sink` instead.
  RecordingFile(std::string path, RecordingSink sink);
  RecordingFile(RecordingFile&&) = default;
  RecordingFile& operator=(RecordingFile&&) = delete;
  ~RecordingFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// The sink returns the error of an earlier write, if there has been one.
  [[nodiscard]] RecordingSink sink() const;
  /// Call it once. It waits briefly for the rest to be written, and fails if that is not done by then.
  Result<void> finish();

 private:
  std::string path_;
  std::shared_ptr<AsyncWriter> writer_;
};

}  // namespace tidepool::detail
