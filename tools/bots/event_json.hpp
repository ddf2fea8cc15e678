// What `--json` prints.
#pragma once

#include <string>

#include "tidepool/events.hpp"

namespace tidepool::apps {

/// Adds a line to `out` if the event is an activate or a remove.
void append_json_line(const Event& event, std::size_t client, std::string& out);

/// In quotes, and valid JSON whatever the bytes.
std::string json_string(std::string_view text);

}  // namespace tidepool::apps
