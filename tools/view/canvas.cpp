#include "tools/view/canvas.hpp"

#include <imgui.h>

namespace tidepool::view {
namespace {

ImVec2 on_screen(const Camera& camera, Vec3 place) {
  const Pixel pixel = camera.to_screen(place);
  return {pixel.x, pixel.y};
}

}  // namespace

Canvas::Canvas(const Camera& camera) : camera_(camera), list_(ImGui::GetBackgroundDrawList()) {}

void Canvas::line(Vec3 from, Vec3 to, Colour colour, float width) {
  if (!camera_.sees(lerp(from, to, 0.5F), length(to - from) / 2)) return;
  list_->AddLine(on_screen(camera_, from), on_screen(camera_, to), colour, width);
}

void Canvas::disc(Vec3 centre, float radius, Colour colour) {
  list_->AddCircleFilled(on_screen(camera_, centre), radius * camera_.scale(), colour);
}

void Canvas::ring(Vec3 centre, float radius, Colour colour, float width) {
  list_->AddCircle(on_screen(camera_, centre), radius * camera_.scale(), colour, 0, width);
}

void Canvas::polygon(Vec3 centre, float radius, int corners, float yaw, Colour fill, Colour edge) {
  const auto trace = [&] {
    // Clockwise, or the smoothed edge falls on the inside.
    const float turn = -2 * kPi / static_cast<float>(corners);
    for (int i = 0; i < corners; ++i) {
      list_->PathLineTo(on_screen(camera_, centre + heading(yaw + turn * static_cast<float>(i)) * radius));
    }
  };
  trace();
  list_->PathFillConvex(fill);
  trace();
  list_->PathStroke(edge, ImDrawFlags_Closed, 1.5F);
}

void Canvas::box(Vec3 one_corner, Vec3 other_corner, Colour colour) {
  list_->AddRectFilled(on_screen(camera_, one_corner), on_screen(camera_, other_corner), colour);
}

void Canvas::faces(std::span<const Face> faces, Colour low, Colour high, float bottom, float top) {
  const Bounds sight = camera_.sight();
  // Most of the window's pixels are these, and a software renderer fills them far faster with no texture.
  list_->PushTextureID(nullptr);
  for (const Face& face : faces) {
    const ClippedPolygon clipped = clip(face, sight);
    for (std::size_t i = 2; i < clipped.size; ++i) {
      list_->PrimReserve(3, 3);
      for (const Vec3 corner : {clipped.corners[0], clipped.corners[i - 1], clipped.corners[i]}) {
        list_->PrimVtx(on_screen(camera_, corner), {}, mix(low, high, (corner.z - bottom) / (top - bottom)));
      }
    }
  }
  list_->PopTextureID();
}

void Canvas::label(Vec3 foot, std::string_view text, Colour colour) {
  if (text.empty()) return;
  const char* end = text.data() + text.size();
  const ImVec2 size = ImGui::CalcTextSize(text.data(), end), at = on_screen(camera_, foot);
  const ImVec2 corner{std::round(at.x - size.x / 2), std::round(at.y - size.y)};
  list_->AddText({corner.x + 1, corner.y + 1}, colour & rgb(0), text.data(), end);
  list_->AddText(corner, colour, text.data(), end);
}

}  // namespace tidepool::view
