#include "client/local/extensions.hpp"

namespace tidepool::detail {

struct Extensions::State {};

Extensions::Extensions(Connection& /*connection*/) {}
Extensions::~Extensions() = default;
InitStates& Extensions::init_states() { fail("not built"); }
void Extensions::before_event(const Event& /*event*/) {}
void Extensions::after_event(const Event& /*event*/) {}
void Extensions::after_poll() {}

}  // namespace tidepool::detail
