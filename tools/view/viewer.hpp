// One frame of the program: from the player's hands to the server, and from the mirror to the window.
#pragma once

#include "tools/view/tools.hpp"
#include "tools/view/window.hpp"

namespace tidepool::view {

class Viewer {
 public:
  /// `source` says where the client's game comes from.
  Viewer(Client client, const Settings& settings, std::string source);

  /// Between the window's `begin_frame` and `end_frame`. True if the player asks to connect again.
  bool frame(const Hands& hands, Time now);
  /// Goes on with another client, and the same camera and settings.
  void restart(Client client);

  [[nodiscard]] Session& session() { return *session_; }
  [[nodiscard]] Settings& settings() { return settings_; }

 private:
  void take_switches(const Hands& hands);
  [[nodiscard]] Gesture gesture_of(const Hands& hands);
  void move_camera(const Hands& hands, float seconds);

  std::unique_ptr<Session> session_;
  Settings settings_;
  std::string source_;
  LinkFaults simulated_;
  Camera camera_;
  EventForms forms_;
  Gesture gesture_;
  Time last_frame_{};
};

}  // namespace tidepool::view
