// The theme, and the pieces that the panels share. No text that they are given is taken as a format or a label.
#pragma once

#include "tools/view/camera.hpp"
#include "tools/view/colour.hpp"
#include "tools/view/value_text.hpp"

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
    float width = 0;  ///< Zero fits the contents.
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
/// Draws text aligned to the right edge of a table's cell.
void put_right(std::string_view text, Colour colour = kInk);
/// Draws them on the current line.
void put_field_texts(std::span<const FieldText> field_texts, float opacity = 1);
/// Draws the table's first `most` rows, and the player's own.
void put_table(const Table& table, std::size_t most);

}  // namespace tidepool::view
