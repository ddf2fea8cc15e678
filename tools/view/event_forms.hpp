// A form for each event that the manifest lets clients send.
#pragma once

#include <map>

#include "tidepool/client.hpp"

namespace tidepool::view {

class EventForms {
 public:
  /// Call it inside a panel. A member that names an actor is sent as `inspected`.
  void show(Client& client, ActorId inspected);

 private:
  struct Form {
    EventDesc kind{};
    std::vector<Value> values{};
    std::string send_error{};  ///< Why the last send failed, if it did.
  };

  std::map<std::string, Form> forms_;
};

}  // namespace tidepool::view
