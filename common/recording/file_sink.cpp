#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "tidepool/recording.hpp"

namespace tidepool {

Result<RecordingSink> record_to_file(const std::string& path) {
  std::FILE* opened = std::fopen(path.c_str(), "wbx");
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
