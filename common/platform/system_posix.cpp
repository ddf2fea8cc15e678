#ifndef _WIN32
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <cerrno>
#include <csignal>

#include "common/platform/system.hpp"

namespace tidepool::detail {

std::filesystem::path program_folder() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

OpenFile open_file(const std::string& path) { return OpenFile(std::fopen(path.c_str(), "rbe")); }

OpenFile create_private_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return nullptr;
  OpenFile file(fdopen(descriptor, "wb"));
  if (file) {
    std::setbuf(file.get(), nullptr);
  } else {
    close(descriptor);
  }
  return file;
}

bool sync_file(std::FILE* file) { return fsync(fileno(file)) == 0; }

bool others_may_read(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & S_IROTH) != 0;
}

/// Any user could create the folder first, so it is used only if it is a real one that belongs to this user alone.
Result<std::string> private_temporary_path(const std::string& name, bool create_folder) {
  std::error_code error;
  const std::string folder = std::filesystem::temp_directory_path(error) / ("tidepool-" + std::to_string(geteuid()));
  if (error) return Error{ErrorCode::bad_file, "there is no folder for temporary files: " + error.message()};
  const auto cannot = [&](const char* what) {
    const std::string why = std::generic_category().message(errno);
    return Error{ErrorCode::bad_file, folder + ": cannot " + what + " it: " + why};
  };
  if (create_folder && mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) return cannot("create");
  struct stat status {};
  if (lstat(folder.c_str(), &status) != 0) return cannot("read");
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
    return Error{ErrorCode::bad_file, folder + ": expected a folder of this user's, with mode 700"};
  return folder + "/" + name;
}

bool lock_file(std::FILE* file) { return flock(fileno(file), LOCK_EX) == 0; }

bool is_locked(const std::string& path) {
  const OpenFile file = open_file(path);
  return file && flock(fileno(file.get()), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

void write_all(int descriptor, std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd room{descriptor, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

bool is_terminal(int descriptor) { return isatty(descriptor) == 1; }

void prepare_process() {
  for (const int number : {SIGPIPE, SIGXFSZ}) (void)std::signal(number, SIG_IGN);
}

std::optional<int> reload_signal() { return SIGHUP; }

void raise_file_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void share_one_heap_if_limited() {
#ifdef __GLIBC__
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
#endif
}

bool can_map(std::size_t bytes) {
  void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return block != MAP_FAILED && munmap(block, bytes) == 0;
}

}  // namespace tidepool::detail
#endif
