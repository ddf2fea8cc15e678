// How AI find their way through a level.
#pragma once

namespace tidepool {

struct NavigationConfig {};

/// A game may replace it with its own.
class Navigator {
 public:
  virtual ~Navigator() = default;
};

}  // namespace tidepool
