// Real programs as child processes, with their output in files and a bound on every wait.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tidepool::testing {

using Words = std::vector<std::string>;
using Milliseconds = std::chrono::milliseconds;

/// Far more than anything should take, on a busy machine too.
inline constexpr Milliseconds kPatience{20'000};

/// False if `done` is still false after `most`.
bool eventually(const std::function<bool()>& done, Milliseconds most = kPatience);

std::string read_file(const std::filesystem::path& path);

/// A new folder, removed with its contents.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Gives the file's path.
  std::string write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path path_;
};

struct ChildOptions {
  Words environment{};        ///< All of it, as `NAME=value`: nothing is inherited.
  bool broken_pipes = false;  ///< Its output and errors go to a pipe that nobody reads any more.
};

/// Runs in an empty folder. If it is still running at the end, it is killed.
class Child {
 public:
  /// What `wait` gives for a child that has not ended.
  static constexpr int kRunning = -1;

  Child(const std::string& program, Words arguments, ChildOptions options = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  void signal(int number) const;
  /// Its exit code, or 128 plus the signal that ended it.
  int wait(Milliseconds most = kPatience);

  [[nodiscard]] std::string output() const { return read_file(folder_.path() / "output"); }
  [[nodiscard]] std::string errors() const { return read_file(folder_.path() / "errors"); }
  /// Waits for the text on its standard error.
  [[nodiscard]] bool says(const std::string& text) const;
  /// Waits for a server to log it. Throws if it does not.
  [[nodiscard]] std::string address() const;

 private:
  Folder folder_;
  pid_t pid_ = 0;
  int exit_code_ = kRunning;
};

/// On a free port of loopback, with a fixed seed, and for a bounded time.
Child start_server(Words arguments = {}, const std::string& program = TIDEPOOL_SERVER);
Child start_client(const Child& server, Words arguments = {});

/// A UDP port of loopback that is held, and never answers.
class SilentPort {
 public:
  SilentPort();
  SilentPort(const SilentPort&) = delete;
  SilentPort& operator=(const SilentPort&) = delete;
  ~SilentPort();

  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  int socket_;
  std::string address_;
};

}  // namespace tidepool::testing
