// Draws the world: the level, the actors, and their names, health bars and markers.
#pragma once

#include "tools/view/camera.hpp"
#include "tools/view/session.hpp"
#include "tools/view/settings.hpp"

namespace tidepool::view {

/// `target` is the place under the pointer.
void paint_world(const Session& session, const Camera& camera, const Settings& settings, Vec3 target);

}  // namespace tidepool::view
