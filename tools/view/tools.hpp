// What a programmer reads and turns: the link, the pools, events to send, and one actor.
#pragma once

#include "tools/view/event_forms.hpp"
#include "tools/view/session.hpp"
#include "tools/view/settings.hpp"

namespace tidepool::view {

void show_tools(Session& session, Settings& settings, EventForms& forms);

/// Of `settings.inspected`, at the right edge and `below` pixels down.
void show_inspector(const Session& session, Settings& settings, float below);

}  // namespace tidepool::view
