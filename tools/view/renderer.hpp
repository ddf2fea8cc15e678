// Draws Dear ImGui's triangles with SDL_Renderer. Debian's libimgui.a has no backend for that.
#pragma once

#include "tidepool/result.hpp"

struct ImDrawData;
struct SDL_Renderer;

namespace tidepool::view {

/// Gives the renderer the fonts' texture, which it then owns. False if SDL fails.
bool start_renderer(SDL_Renderer* renderer);
void render(SDL_Renderer* renderer, const ImDrawData& frame);
/// Saves the frame that has been rendered and not yet presented. Fails with `bad_file`.
Result<void> save_png(SDL_Renderer* renderer, const std::string& path);

}  // namespace tidepool::view
