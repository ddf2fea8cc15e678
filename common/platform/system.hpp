// Files, signals and limits, where POSIX and Windows differ. Paths are in UTF-8 on both.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "tidepool/result.hpp"

namespace tidepool::detail {

struct FileCloser {
  void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, FileCloser>;

inline std::filesystem::path path_of(const std::string& text) { return std::u8string(text.begin(), text.end()); }

/// The folder that this program is in. Empty if the system does not say.
std::filesystem::path program_folder();
/// Opens a file to read its bytes. Null sets `errno`.
OpenFile open_file(const std::string& path);
/// Creates a file that only this user may read, with no buffer, and never one that exists. Null sets `errno`.
OpenFile create_private_file(const std::string& path);
/// Waits until what was written is on the disk. False sets `errno`.
bool sync_file(std::FILE* file);
/// Whether its mode lets every user read it. False on Windows, where files have no mode.
bool others_may_read(const std::string& path);

/// The path of a file in a folder for temporary files that is this user's alone. Fails with `bad_file`.
Result<std::string> private_temporary_path(const std::string& name, bool create_folder);
/// Locks it until it is closed or the process ends. Others can still read it.
bool lock_file(std::FILE* file);
bool is_locked(const std::string& path);

/// Writes to a file descriptor and waits for room. It avoids stdio, whose locks a stuck write would hold while the
/// program exits. What cannot be written is lost.
void write_all(int descriptor, std::span<const std::uint8_t> bytes);
/// Whether the descriptor is a terminal that shows colours.
bool is_terminal(int descriptor);

/// For the start of `main`. On POSIX, a closed pipe or a full quota then fails the write and does not end the process.
/// On Windows, sleeps are then exact to a millisecond, and the console shows UTF-8.
void prepare_process();
/// The signal that asks a server to reload its files. Windows has none.
std::optional<int> reload_signal();
/// Raises the limit on open files as far as it may.
void raise_file_limit();
/// glibc reserves 64 MiB of address space for each thread that allocates. Under a limit, this makes them share a heap.
void share_one_heap_if_limited();
/// Whether the system would grant that much memory now.
bool can_map(std::size_t bytes);

}  // namespace tidepool::detail
