#include "tools/view/renderer.hpp"

#include <SDL.h>
#include <imgui.h>
#include <stb_image_write.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <vector>

#include "tools/view/colour.hpp"

namespace tidepool::view {
namespace {

void render_command(SDL_Renderer* renderer, const ImDrawList& list, const ImDrawCmd& command) {
  const auto whole = [](float pixels) { return static_cast<int>(pixels); };
  const ImVec4& box = command.ClipRect;
  const SDL_Rect clip{whole(box.x), whole(box.y), whole(box.z - box.x), whole(box.w - box.y)};
  if (clip.w <= 0 || clip.h <= 0 || command.ElemCount == 0) return;
  SDL_RenderSetClipRect(renderer, &clip);
  const ImDrawVert* first = list.VtxBuffer.Data + command.VtxOffset;
  constexpr int kStride = sizeof(ImDrawVert);
  SDL_RenderGeometryRaw(renderer, static_cast<SDL_Texture*>(command.TextureId), &first->pos.x, kStride,
                        reinterpret_cast<const SDL_Color*>(&first->col), kStride, &first->uv.x, kStride,
                        list.VtxBuffer.Size - static_cast<int>(command.VtxOffset),
                        list.IdxBuffer.Data + command.IdxOffset, static_cast<int>(command.ElemCount),
                        sizeof(ImDrawIdx));
}

}  // namespace

bool start_renderer(SDL_Renderer* renderer) {
  ImGuiIO& io = ImGui::GetIO();
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  unsigned char* pixels = nullptr;
  int width = 0, height = 0;
  io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
  SDL_Texture* texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height);
  if (texture == nullptr || SDL_UpdateTexture(texture, nullptr, pixels, width * 4) != 0) return false;
  SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
  SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
  SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
  io.Fonts->SetTexID(texture);
  return true;
}

void render(SDL_Renderer* renderer, const ImDrawData& frame) {
  if (frame.DisplaySize.x <= 0 || frame.DisplaySize.y <= 0) return;
  int width = 0, height = 0;
  SDL_GetRendererOutputSize(renderer, &width, &height);
  SDL_RenderSetScale(renderer, static_cast<float>(width) / frame.DisplaySize.x,
                     static_cast<float>(height) / frame.DisplaySize.y);
  SDL_RenderSetClipRect(renderer, nullptr);
  SDL_SetRenderDrawColor(renderer, kNight & 0xffU, kNight >> 8U & 0xffU, kNight >> 16U & 0xffU, 0xff);
  SDL_RenderClear(renderer);
  for (int i = 0; i < frame.CmdListsCount; ++i) {
    for (const ImDrawCmd& command : frame.CmdLists[i]->CmdBuffer) render_command(renderer, *frame.CmdLists[i], command);
  }
}

Result<void> save_png(SDL_Renderer* renderer, const std::string& path) {
  const auto failure = [&](const char* why) { return Error{ErrorCode::bad_file, "cannot save " + path + ": " + why}; };
  int width = 0, height = 0;
  SDL_GetRendererOutputSize(renderer, &width, &height);
  std::vector<std::uint8_t> pixels(static_cast<std::size_t>(width) * static_cast<std::size_t>(height) * 3);
  if (SDL_RenderReadPixels(renderer, nullptr, SDL_PIXELFORMAT_RGB24, pixels.data(), width * 3) != 0) {
    return failure(SDL_GetError());
  }
  // The library's own file writer does not notice a full disk.
  std::ofstream file(path, std::ios::binary);
  if (!file) return failure(std::strerror(errno));
  const auto write = [](void* to, void* bytes, int size) {
    static_cast<std::ofstream*>(to)->write(static_cast<const char*>(bytes), size);
  };
  const int encoded = stbi_write_png_to_func(write, &file, width, height, 3, pixels.data(), width * 3);
  if (encoded == 0 || !file.flush()) return failure(std::strerror(errno));
  return {};
}

}  // namespace tidepool::view
