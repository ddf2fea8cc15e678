// The leaves that every game has.
#pragma once

#include "tidepool/leaves.hpp"

namespace tidepool::detail {

/// `patrol`, `wander`, `move_to`, `chase` and `flee`.
void add_moving_leaves(Leaves& leaves);
/// `find_target`, `has_target`, `hurt` and `attack`.
void add_fighting_leaves(Leaves& leaves);
/// `wait`, `chance`, `is_set` and `deactivate`.
void add_plain_leaves(Leaves& leaves);

inline constexpr NumberRange kLeafSeconds{0, limits::kMaxSeconds};
inline constexpr NumberRange kLeafMetres{0, 1e6};

}  // namespace tidepool::detail
