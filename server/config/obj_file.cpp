#include "server/config/obj_file.hpp"

#include <tiny_obj_loader.h>

#include <optional>
#include <span>
#include <sstream>

#include "server/config/obj_check.hpp"
#include "server/config/polygon.hpp"
#include "server/config/refusal.hpp"

namespace tidepool::detail {
namespace {

struct ObjPolygons {
  LevelMesh mesh{};
  std::vector<std::vector<std::uint32_t>> faces{};
};

ObjPolygons parse_obj(std::string_view file, std::string text) {
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* into, float x, float y, float z, float /*weight*/) {
    static_cast<ObjPolygons*>(into)->mesh.vertices.push_back({x, y, z});
  };
  callbacks.index_cb = [](void* into, tinyobj::index_t* corners, int count) {
    std::vector<std::uint32_t>& face = static_cast<ObjPolygons*>(into)->faces.emplace_back();
    for (const tinyobj::index_t& corner : std::span(corners, static_cast<std::size_t>(count))) {
      face.push_back(static_cast<std::uint32_t>(corner.vertex_index - 1));
    }
  };
  ObjPolygons polygons;
  std::istringstream stream(std::move(text));
  std::string error;
  if (!tinyobj::LoadObjWithCallback(stream, callbacks, &polygons, nullptr, nullptr, &error)) refuse({file}, error);
  return polygons;
}

void drop_unused_vertices(LevelMesh& mesh) {
  std::vector<std::optional<std::uint32_t>> numbers(mesh.vertices.size());
  std::vector<Vec3> used;
  for (auto& triangle : mesh.triangles) {
    for (std::uint32_t& corner : triangle) {
      if (!numbers[corner]) {
        numbers[corner] = static_cast<std::uint32_t>(used.size());
        used.push_back(mesh.vertices[corner]);
      }
      corner = *numbers[corner];
    }
  }
  mesh.vertices = std::move(used);
}

}  // namespace

LevelMesh read_obj(std::string_view file, std::string_view text) {
  ObjPolygons polygons = parse_obj(file, check_obj(file, text));
  for (std::vector<std::uint32_t>& face : polygons.faces) add_polygon(polygons.mesh, std::move(face));
  if (polygons.mesh.triangles.empty()) refuse({file}, "the mesh is empty: none of its faces has an area");
  drop_unused_vertices(polygons.mesh);
  return std::move(polygons.mesh);
}

}  // namespace tidepool::detail
