#include "server/http/run_token.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <vector>

#include "common/net/crypto/admin_token.hpp"

namespace tidepool::detail {
namespace {

Error file_error(const std::filesystem::path& path, const std::string& what) {
  const int code = errno;
  return {ErrorCode::bad_file, path.string() + ": cannot " + what + " it: " + std::generic_category().message(code)};
}

/// Any user could create this path first, so it is used only if it is a real folder that belongs to this user alone.
Result<std::filesystem::path> private_folder(bool create) {
  std::error_code error;
  const auto folder = std::filesystem::temp_directory_path(error) / ("tidepool-" + std::to_string(geteuid()));
  if (error) return Error{ErrorCode::bad_file, "there is no folder for temporary files: " + error.message()};
  if (create && mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) return file_error(folder, "create");
  struct stat status {};
  if (lstat(folder.c_str(), &status) != 0) return file_error(folder, "read");
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
    return Error{ErrorCode::bad_file, folder.string() + ": expected a folder of this user's, with mode 700"};
  return folder;
}

bool is_locked(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(file);
  return locked;
}

}  // namespace

Result<std::unique_ptr<RunTokenFile>> RunTokenFile::create(const HostPort& address, const std::string& token) {
  const auto folder = private_folder(true);
  if (!folder) return folder.error();
  const std::filesystem::path path = *folder / address.dialable().text();
  // The caller has the port, so a file of this name is stale.
  unlink(path.c_str());
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return file_error(path, "create");
  auto made = std::make_unique<RunTokenFile>(path, file);
  if (write(file, token.data(), token.size()) != std::ssize(token)) return file_error(path, "write");
  if (flock(file, LOCK_EX) != 0) return file_error(path, "lock");
  return made;
}

RunTokenFile::~RunTokenFile() {
  unlink(path_.c_str());
  close(file_);
}

std::optional<RunToken> find_run_token(const HostPort& address) {
  const auto folder = private_folder(false);
  if (!folder) return {};
  std::vector candidates{address.dialable()};
  if (address.host == "localhost") candidates = {{"127.0.0.1", address.port}, {"::1", address.port}};
  for (const HostPort& candidate : candidates) {
    const std::filesystem::path path = *folder / candidate.text();
    if (!is_locked(path)) continue;
    if (const auto token = load_admin_token(path)) return RunToken{candidate, *token};
  }
  return {};
}

}  // namespace tidepool::detail
