// The HUD: the clock, scores, the event feed, the pawn's health and ammunition, and the keys.
#pragma once

#include "tools/view/session.hpp"

namespace tidepool::view {

/// Returns how many pixels it takes up from the top at the right edge.
float show_hud(const Session& session, bool all_scores);

/// Says in the middle of the window why there is no game, if there is none. True if the player asks to connect again.
bool show_notice(const Session& session, const std::string& address);

}  // namespace tidepool::view
