// Runs one frame of the program: sends the player's input to the server, and draws the mirror.
#pragma once

#include "tools/view/debug_panels.hpp"
#include "tools/view/window.hpp"

namespace tidepool::view {

class Viewer {
 public:
  /// `source` says where the client's game comes from.
  Viewer(Client client, const Settings& settings, std::string source);

  /// Call it between the window's `begin_frame` and `end_frame`. Returns true if the player asks to connect again.
  bool frame(const FrameInput& frame_input, Time now);
  /// Goes on with another client, and the same camera and settings.
  void restart(Client client);

  [[nodiscard]] Session& session() { return *session_; }
  [[nodiscard]] Settings& settings() { return settings_; }

 private:
  void take_switches(const FrameInput& frame_input);
  [[nodiscard]] PlayerIntent intent_of(const FrameInput& frame_input);
  void move_camera(const FrameInput& frame_input, float seconds);

  std::unique_ptr<Session> session_;
  Settings settings_;
  std::string source_;
  LinkFaults simulated_;
  Camera camera_;
  EventForms forms_;
  PlayerIntent intent_;
  Time last_frame_{};
  bool walk_is_held_ = false;  ///< Keys that are still down from walking a pawn that has died do not move the camera.
};

}  // namespace tidepool::view
