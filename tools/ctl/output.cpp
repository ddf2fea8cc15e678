#include "tools/ctl/output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <iostream>
#include <system_error>

#include "common/base/text.hpp"
#include "tidepool/token.hpp"

namespace tidepool::ctl {
namespace {

/// Zero, or the error's number.
int write_and_close(int file, std::string_view text) {
  int error = 0;
  while (error == 0 && !text.empty()) {
    const ssize_t written = write(file, text.data(), text.size());
    if (written < 0) error = errno;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  if (error == 0 && fsync(file) != 0) error = errno;
  if (close(file) != 0 && error == 0) error = errno;
  return error;
}

}  // namespace

void say(const std::string& line) { std::cerr << "tidepool-ctl: " + detail::printable(hide_secrets(line)) + "\n"; }

Result<void> write_secret(const std::string& path, const std::string& secret) {
  if (path == "-") return print(secret + "\n");
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) {
    const int error = errno;
    return Error{ErrorCode::bad_file,
                 path + (error == EEXIST ? ": it exists already; remove it, or give another name"
                                         : ": cannot create it: " + std::generic_category().message(error))};
  }
  const int error = write_and_close(file, secret + "\n");
  if (error == 0) return {};
  unlink(path.c_str());
  return Error{ErrorCode::limit_reached, path + ": cannot write it: " + std::generic_category().message(error)};
}

}  // namespace tidepool::ctl
