// The file of `--record`. A thread of its own writes it, so that no tick waits for the disk.
#pragma once

#include <memory>

#include "tidepool/recording.hpp"

namespace tidepool::detail {

class Spool;

class RecordingFile {
 public:
  /// A disk that falls this far behind ends the recording.
  static constexpr std::size_t kMostWaitingBytes = 64 << 20;

  /// In a folder that exists, it is named for the present time. Fails as `record_to_file` does.
  static Result<RecordingFile> create(const std::string& path);
  /// Writes to `sink` instead.
  RecordingFile(std::string path, RecordingSink sink);
  RecordingFile(RecordingFile&&) = default;
  RecordingFile& operator=(RecordingFile&&) = delete;
  ~RecordingFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// It gives the error of an earlier write, if there has been one.
  [[nodiscard]] RecordingSink sink() const;
  /// Once. Waits a moment for the rest to be written. Fails if it has not been.
  Result<void> finish();

 private:
  std::string path_;
  std::shared_ptr<Spool> spool_;
};

}  // namespace tidepool::detail
