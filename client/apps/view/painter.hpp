// Draws the world: the level, what is in it, and the marks on those.
#pragma once

#include "client/apps/view/camera.hpp"
#include "client/apps/view/session.hpp"
#include "client/apps/view/settings.hpp"

namespace tidepool::view {

/// `target` is the place under the pointer.
void paint_world(const Session& session, const Camera& camera, const Settings& settings, Vec3 target);

}  // namespace tidepool::view
