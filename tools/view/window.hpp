// SDL's window, keyboard and mouse, with Dear ImGui on them.
#pragma once

#include <memory>
#include <string>

#include "tools/view/bindings.hpp"
#include "tools/view/camera.hpp"

namespace tidepool::view {

struct ReplayKeys {
  bool pause = false, step = false, back = false, forward = false, slower = false, faster = false;
};

/// What the keyboard and the mouse did in one frame, apart from what the panels consumed. However briefly a key or a
/// button was down, it counts as down for a frame.
struct FrameInput {
  PlayerIntent intent{};  ///< Without its aim and target, which need a camera.
  Pixel size{};           ///< The window's size.
  Pixel pointer{};
  Pixel drag{};     ///< With the middle button.
  float wheel = 0;  ///< Notches, inward.
  bool clicked = false, right_clicked = false;
  bool all_scores = false;
  ReplayKeys replay{};
  bool toggle_panels = false, toggle_camera = false, toggle_server_pawn = false, escape = false;
  bool quit = false;  ///< The window was closed, or SIGINT or SIGTERM came.
};

/// The program's window. Only one may exist at a time.
class Window {
 public:
  /// Fails with `refused` if there is no display.
  static Result<std::unique_ptr<Window>> open(int width, int height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  void set_title(const std::string& title);
  /// Until `end_frame`, Dear ImGui may be called.
  FrameInput begin_frame();
  /// Shows the frame and waits for the next. With a path, it also saves the frame as a PNG, which can fail.
  Result<void> end_frame(const std::string& screenshot);

 private:
  struct State;
  Window();

  std::unique_ptr<State> state_;
};

}  // namespace tidepool::view
