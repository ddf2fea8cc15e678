// Asking whether there is memory, before a change that could not be undone halfway.
#pragma once

#include <cstddef>
#include <string>

namespace tidepool::detail {

/// Whether that much more would be granted, and leave room for the match to go on. It touches none of it, so it is
/// quick. `cgroup` is where a container sees its own limit.
bool can_allocate(std::size_t bytes, const std::string& cgroup = "/sys/fs/cgroup");

}  // namespace tidepool::detail
