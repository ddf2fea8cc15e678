#include "tidepool/version.hpp"

namespace tidepool {

std::string_view version() { return TIDEPOOL_VERSION; }

}  // namespace tidepool
