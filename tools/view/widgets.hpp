// The theme, and the pieces that the panels share. No text that they are given is taken as a format or a label.
#pragma once

#include "tools/view/camera.hpp"
#include "tools/view/captions.hpp"
#include "tools/view/colour.hpp"

namespace tidepool::view {

inline constexpr float kMargin = 10;  ///< Pixels, around panels.

/// Loads the fonts too: DejaVu Sans where it is installed, else Dear ImGui's own, which has only Latin-1.
void set_up_theme();

/// A window with no frame that fits its contents. `anchor` is where it sits in the program's window, from 0 to 1 on
/// each axis. Only one that is `interactive` takes the mouse. It ends with its scope.
class Panel {
 public:
  struct Options {
    Pixel anchor{};
    float below = 0;  ///< Pixels further down.
    float width = 0;  ///< Zero fits.
    bool interactive = false;
  };

  Panel(const char* id, const Options& options);
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  ~Panel();
};

void put(std::string_view text, Colour colour = kInk);
void put_wrapped(std::string_view text, Colour colour = kInk);
void put_large(std::string_view text, Colour colour = kInk);
/// Against the right edge of a table's cell.
void put_right(std::string_view text, Colour colour = kInk);
/// On the line of what came before.
void put_captions(std::span<const Caption> captions, float opacity = 1);
/// Its first `most` rows, and the player's own.
void put_table(const Table& table, std::size_t most);

}  // namespace tidepool::view
