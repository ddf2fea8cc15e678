// What the soak adds to a game, so that every kind of state is exercised whatever the game declares.
#pragma once

#include "tools/soak/model/list_workload.hpp"

namespace tidepool::testing {

/// The members of the soak's own input and reliable event, by which the server checks their order.
struct Numbered {
  std::int64_t number = 0;  ///< Counts from 1.
  std::int64_t match = 0;   ///< The match that the client was in.
};

struct SoakSchema {
  /// Declares it all in `schema`.
  explicit SoakSchema(Schema& schema);
  /// Adds the part classes, which a schema cannot declare.
  static void add_parts(Manifest& manifest);

  ListWorkloadSchema list_workload;
  Input<Numbered> probe_input;
  ClientEvent<Numbered> probe_event;
};

}  // namespace tidepool::testing
