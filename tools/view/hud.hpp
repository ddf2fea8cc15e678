// What a player reads: the clock, scores, the feed, the pawn's health and ammunition, and the keys.
#pragma once

#include "tools/view/session.hpp"

namespace tidepool::view {

/// Gives how far down its top right corner is taken, in pixels.
float show_hud(const Session& session, bool all_scores);

/// Says in the middle of the window why there is no game, if there is none. True if the player asks to connect again.
bool show_notice(const Session& session, const std::string& address);

}  // namespace tidepool::view
