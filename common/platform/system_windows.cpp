#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// They need the one above.
#include <sddl.h>
#include <timeapi.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "common/platform/system.hpp"

namespace tidepool::detail {
namespace {

HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }

/// A lock keeps others from reading its bytes, so it is on one that lies far past the end.
bool lock_far_byte(std::FILE* file, DWORD flags) {
  OVERLAPPED place{};
  place.OffsetHigh = 1;
  return LockFileEx(handle_of(_fileno(file)), flags, 0, 1, 0, &place) != 0;
}

/// All rights for this user, and none that a folder would hand down. It names the user, since the default owner of what
/// an elevated process creates is the group of administrators. Empty if the system does not tell who the user is.
std::wstring rights_for_user_alone() {
  alignas(TOKEN_USER) std::array<std::byte, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> user{};
  HANDLE token = nullptr;
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) == 0) return {};
  DWORD size = 0;
  LPWSTR sid = nullptr;
  const bool known = GetTokenInformation(token, TokenUser, user.data(), static_cast<DWORD>(user.size()), &size) != 0 &&
                     ConvertSidToStringSidW(reinterpret_cast<TOKEN_USER*>(user.data())->User.Sid, &sid) != 0;
  CloseHandle(token);
  std::wstring rights = known ? L"O:" + std::wstring(sid) + L"D:P(A;;FA;;;" + sid + L")" : L"";
  LocalFree(sid);
  return rights;
}

int errno_of(DWORD code) {
  if (code == ERROR_FILE_EXISTS) return EEXIST;
  if (code == ERROR_PATH_NOT_FOUND) return ENOENT;
  if (code == ERROR_DISK_FULL) return ENOSPC;
  return code == ERROR_INVALID_NAME ? EINVAL : EACCES;
}

}  // namespace

std::filesystem::path program_folder() {
  std::wstring path(32768, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return std::filesystem::path(path).parent_path();
}

OpenFile open_file(const std::string& path) { return OpenFile(_wfopen(path_of(path).c_str(), L"rb")); }

OpenFile create_private_file(const std::string& path) {
  const std::wstring rights = rights_for_user_alone();
  SECURITY_ATTRIBUTES owner_only{sizeof owner_only, nullptr, FALSE};
  HANDLE handle = INVALID_HANDLE_VALUE;
  if (!rights.empty() && ConvertStringSecurityDescriptorToSecurityDescriptorW(
                             rights.c_str(), SDDL_REVISION_1, &owner_only.lpSecurityDescriptor, nullptr) != 0) {
    handle = CreateFileW(path_of(path).c_str(), GENERIC_WRITE, FILE_SHARE_READ, &owner_only, CREATE_NEW,
                         FILE_ATTRIBUTE_NORMAL, nullptr);
  }
  errno = errno_of(GetLastError());
  LocalFree(owner_only.lpSecurityDescriptor);
  if (handle == INVALID_HANDLE_VALUE) return nullptr;
  OpenFile file(_fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_BINARY), "wb"));
  if (file) std::setvbuf(file.get(), nullptr, _IONBF, 0);
  return file;
}

bool sync_file(std::FILE* file) { return _commit(_fileno(file)) == 0; }

bool others_may_read(const std::string& /*path*/) { return false; }

/// It is among the user's local data, since the folder for temporary files of a service is shared.
Result<std::string> private_temporary_path(const std::string& name, bool create_folder) {
  const wchar_t* local_data = _wgetenv(L"LOCALAPPDATA");
  if (local_data == nullptr) return Error{ErrorCode::bad_file, "LOCALAPPDATA is not set"};
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::path(local_data) / "tidepool";
  if (create_folder) std::filesystem::create_directory(folder, error);
  if (error) return Error{ErrorCode::bad_file, "there is no folder for temporary files: " + error.message()};
  std::string allowed = name;
  std::ranges::replace(allowed, ':', '_');
  const std::u8string text = (folder / path_of(allowed)).u8string();
  return std::string(text.begin(), text.end());
}

bool lock_file(std::FILE* file) { return lock_far_byte(file, LOCKFILE_EXCLUSIVE_LOCK); }

bool is_locked(const std::string& path) {
  const OpenFile file = open_file(path);
  return file && !lock_far_byte(file.get(), LOCKFILE_FAIL_IMMEDIATELY);
}

void write_all(int descriptor, std::span<const std::uint8_t> bytes) {
  DWORD written = 0;
  WriteFile(handle_of(descriptor), bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr);
}

bool is_terminal(int descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(descriptor), &mode) != 0 &&
         SetConsoleMode(handle_of(descriptor), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

void prepare_process() {
  timeBeginPeriod(1);
  SetConsoleOutputCP(CP_UTF8);
}

std::optional<int> reload_signal() { return {}; }

void raise_file_limit() {}

void share_one_heap_if_limited() {}

bool can_map(std::size_t bytes) {
  void* block = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  return block != nullptr && VirtualFree(block, 0, MEM_RELEASE) != 0;
}

}  // namespace tidepool::detail
#endif
