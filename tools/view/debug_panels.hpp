// The debug panels: the link's graphs and sliders, the pools, events to send, and the actor inspector.
#pragma once

#include "tools/view/event_forms.hpp"
#include "tools/view/session.hpp"
#include "tools/view/settings.hpp"

namespace tidepool::view {

void show_debug_panels(Session& session, Settings& settings, EventForms& forms);

/// Shows `settings.inspected`, at the right edge and `below` pixels down.
void show_inspector(const Session& session, Settings& settings, float below);

}  // namespace tidepool::view
