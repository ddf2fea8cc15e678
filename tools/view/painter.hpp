// Draws the world: the level, what is in it, and the marks on those.
#pragma once

#include "tools/view/camera.hpp"
#include "tools/view/session.hpp"
#include "tools/view/settings.hpp"

namespace tidepool::view {

/// `target` is the place under the pointer.
void paint_world(const Session& session, const Camera& camera, const Settings& settings, Vec3 target);

}  // namespace tidepool::view
