// The library's calls to scripts. Each script is named by its object's instance id, so a freed one is harmless.
#pragma once

#include <tidepool.h>

#include <cstdint>

namespace tidepool::godot {

/// Makes pools whose engine is a TidepoolPools node. Their objects are the instance ids of nodes.
tp_result create_pools(std::uint64_t host, tp_pools* pools);
/// Adds a predicted step that calls `_run` on a TidepoolStep.
tp_result add_step(tp_schema schema, const char* name, std::uint64_t host);
/// Null unless a script's step is running.
tp_step* running_step();

}  // namespace tidepool::godot
