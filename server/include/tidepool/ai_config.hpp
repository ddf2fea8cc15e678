#pragma once

namespace tidepool {

struct AiConfig {};

}  // namespace tidepool
