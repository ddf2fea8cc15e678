// Merges a program's declarations with a game file's, and checks a client's against the server's.
#pragma once

#include "tidepool/schema.hpp"

namespace tidepool::detail {

/// Adds what a server's program declares to what its game file does. What both declare must agree.
Result<void> merge(const Schema& schema, Manifest& manifest);

/// A warning for each field without options that `merge` would add, while the file has an unbound one of nearly its
/// name.
std::vector<std::string> likely_slips(const Schema& schema, const Manifest& file);

/// Checks that the server has everything that a client declares, in the same shape. The error names both sides.
Result<void> check_against(const Schema& schema, const Manifest& manifest);

/// The next manifest: pools of these names get these options, or are added. A pool keeps its fields and lists.
Result<Manifest> with_pools(Manifest manifest, std::span<const PoolDesc> pools);

}  // namespace tidepool::detail
