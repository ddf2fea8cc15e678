// Draws shapes behind the panels, in world coordinates. Line widths are in pixels.
#pragma once

#include <span>
#include <string_view>

#include "tools/view/camera.hpp"
#include "tools/view/colour.hpp"
#include "tools/view/level_map.hpp"

struct ImDrawList;

namespace tidepool::view {

/// It lasts for one frame.
class Canvas {
 public:
  explicit Canvas(const Camera& camera);

  [[nodiscard]] const Camera& camera() const { return camera_; }
  /// The metres that so many pixels span.
  [[nodiscard]] float metres(float pixels) const { return pixels / camera_.scale(); }

  void line(Vec3 from, Vec3 to, Colour colour, float width = 1);
  void disc(Vec3 centre, float radius, Colour colour);
  void ring(Vec3 centre, float radius, Colour colour, float width = 1);
  /// Draws a regular polygon, with a corner towards `yaw`.
  void polygon(Vec3 centre, float radius, int corners, float yaw, Colour fill, Colour edge);
  void box(Vec3 one_corner, Vec3 other_corner, Colour colour);
  /// Shaded from `low` at the height `bottom` to `high` at `top`. They have hard edges, and so join with no seam.
  void faces(std::span<const Face> faces, Colour low, Colour high, float bottom = 0, float top = 1);
  /// Draws text centred above `foot`.
  void label(Vec3 foot, std::string_view text, Colour colour);

 private:
  const Camera& camera_;
  ImDrawList* list_;
};

}  // namespace tidepool::view
