#include "tests/support/child.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <sstream>
#include <system_error>
#include <thread>

namespace tidepool::testing {
namespace {

void require(bool done, const char* what) {
  if (!done) throw std::system_error(errno, std::generic_category(), what);
}

std::vector<char*> null_ended(Words& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

/// In the child.
void redirect(bool broken_pipes) {
  std::array ends{-1, -1};
  if (broken_pipes && pipe(ends.data()) == 0) close(ends[0]);
  dup2(broken_pipes ? ends[1] : creat("output", 0600), STDOUT_FILENO);
  dup2(broken_pipes ? ends[1] : creat("errors", 0600), STDERR_FILENO);
  // A test runner may ignore it, and the program would inherit that.
  std::signal(SIGPIPE, SIG_DFL);
}

}  // namespace

bool eventually(const std::function<bool()>& done, Milliseconds most) {
  const auto end = std::chrono::steady_clock::now() + most;
  while (!done()) {
    if (std::chrono::steady_clock::now() >= end) return false;
    std::this_thread::sleep_for(Milliseconds(10));
  }
  return true;
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

Folder::Folder() {
  std::string pattern = std::filesystem::temp_directory_path() / "tidepool-test-XXXXXX";
  require(mkdtemp(pattern.data()) != nullptr, "mkdtemp");
  path_ = pattern;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Folder::write(const std::string& name, const std::string& text) const {
  std::ofstream(path_ / name, std::ios::binary) << text;
  return path_ / name;
}

Child::Child(const std::string& program, Words arguments, ChildOptions options) {
  arguments.insert(arguments.begin(), program);
  const std::vector<char*> argv = null_ended(arguments);
  const std::vector<char*> environment = null_ended(options.environment);
  pid_ = fork();
  require(pid_ >= 0, "fork");
  if (pid_ != 0) return;
  // A test that crashes leaves no process behind.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (chdir(folder_.path().c_str()) == 0) {
    redirect(options.broken_pipes);
    execve(program.c_str(), argv.data(), environment.data());
  }
  _exit(127);
}

Child::~Child() {
  signal(SIGKILL);
  wait();
}

void Child::signal(int number) const {
  if (exit_code_ == kRunning) kill(pid_, number);
}

int Child::wait(Milliseconds most) {
  int status = 0;
  if (exit_code_ == kRunning && eventually([&] { return waitpid(pid_, &status, WNOHANG) == pid_; }, most)) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return exit_code_;
}

bool Child::says(const std::string& text) const {
  return eventually([&] { return errors().find(text) != std::string::npos; });
}

std::string Child::address() const {
  const std::string lead = "listening on ";
  if (!says(lead)) throw std::runtime_error("the server did not start: " + errors());
  const std::string log = errors();
  const std::size_t start = log.find(lead) + lead.size();
  return log.substr(start, log.find('\n', start) - start);
}

Child start_server(Words arguments, const std::string& program) {
  return {program,
          std::move(arguments),
          {.environment = {"TIDEPOOL_LISTEN=127.0.0.1:0", "TIDEPOOL_ADMIN=127.0.0.1:0", "TIDEPOOL_DURATION=120",
                           "TIDEPOOL_SEED=1", "TMPDIR=."}}};
}

Child start_client(const Child& server, Words arguments) {
  arguments.insert(arguments.end(), {"--connect", server.address()});
  return {TIDEPOOL_CLIENT, std::move(arguments)};
}

SilentPort::SilentPort() : socket_(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in local{};
  local.sin_family = AF_INET;
  local.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof local;
  require(bind(socket_, reinterpret_cast<sockaddr*>(&local), size) == 0, "bind");
  require(getsockname(socket_, reinterpret_cast<sockaddr*>(&local), &size) == 0, "getsockname");
  address_ = "127.0.0.1:" + std::to_string(ntohs(local.sin_port));
}

SilentPort::~SilentPort() { close(socket_); }

}  // namespace tidepool::testing
