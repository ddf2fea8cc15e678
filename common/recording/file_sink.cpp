#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "tidepool/recording.hpp"

namespace tidepool {
namespace {

/// A recording shows what players were not to see, so only its owner may read it. Null sets `errno`.
std::FILE* create_private_file(const std::string& path) {
#ifdef _WIN32
  return std::fopen(path.c_str(), "wbx");  // It takes its folder's permissions.
#else
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return nullptr;
  std::FILE* stream = fdopen(file, "wb");
  if (stream == nullptr) close(file);
  return stream;
#endif
}

}  // namespace

Result<RecordingSink> record_to_file(const std::string& path) {
  std::FILE* opened = create_private_file(path);
  if (opened == nullptr) {
    const int code = errno;
    return Error{ErrorCode::bad_file,
                 path + (code == EEXIST ? ": it exists already, and a recording overwrites nothing: give another name"
                                        : ": cannot create it: " + std::generic_category().message(code))};
  }
  // What has been written must outlast a kill.
  std::setbuf(opened, nullptr);
  const std::shared_ptr<std::FILE> file(opened, std::fclose);
  return RecordingSink([file, path](std::span<const std::uint8_t> bytes) -> Result<void> {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size()) return {};
    const int code = errno;
    return Error{ErrorCode::bad_file, path + ": cannot write it: " + std::generic_category().message(code)};
  });
}

}  // namespace tidepool
