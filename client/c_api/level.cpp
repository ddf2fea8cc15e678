// The C calls that read the level's meshes, and replace what prediction collides with.
#include "client/c_api/objects.hpp"

using namespace tidepool;
using namespace tidepool::c_api;

namespace {

class CallbackGeometry final : public LevelGeometry {
 public:
  CallbackGeometry(tp_sweep_function function, void* user) : function_(function), user_(user) {}

  [[nodiscard]] std::optional<LevelHit> ray(Vec3 from, Vec3 to) const override { return sweep(from, to, 0, 0); }
  [[nodiscard]] std::optional<LevelHit> sweep(Vec3 from, Vec3 to, float radius, float height) const override {
    return sweep_with(function_, user_, {to_c(from), to_c(to), radius, height, 0, 0});
  }

 private:
  tp_sweep_function function_;
  void* user_;
};

void write_mesh(tp_mesh* out, const LevelMesh& mesh) {
  static_assert(sizeof(Vec3) == sizeof(tp_vec3) && sizeof(mesh.triangles[0]) == 3 * sizeof(uint32_t));
  write_struct(out,
               {0, reinterpret_cast<const tp_vec3*>(mesh.vertices.data()), mesh.vertices.size(),
                reinterpret_cast<const uint32_t*>(mesh.triangles.data()), mesh.triangles.size()},
               "mesh");
}

}  // namespace

tp_result tp_client_get_mesh(tp_client client, tp_mesh* mesh) {
  return with<ClientObject>(client, [&](const ClientObject& self) { write_mesh(mesh, *self.client.match().mesh); });
}

tp_result tp_client_get_shape(tp_client client, size_t index, tp_mesh* mesh) {
  return with<ClientObject>(client, [&](const ClientObject& self) {
    write_mesh(mesh, at_index(std::span(*self.client.match().shapes), index));
  });
}

tp_result tp_client_set_mesh(tp_client client, const tp_mesh* mesh) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    refuse_in_callback();
    const tp_mesh given = read_struct(mesh, "mesh");
    if (given.triangle_count > LevelMesh::kMaxTriangles)
      reject("a mesh has at most 4000000 triangles", TP_LIMIT_REACHED);
    LevelMesh copy;
    for (const tp_vec3 vertex : array_of(given.vertices, given.vertex_count, "vertices"))
      copy.vertices.push_back(from_c(vertex));
    const std::span corners = array_of(given.corners, 3 * given.triangle_count, "corners");
    for (std::size_t i = 0; i < corners.size(); i += 3)
      copy.triangles.push_back({corners[i], corners[i + 1], corners[i + 2]});
    self.client.set_geometry(unwrap(make_geometry(copy)));
  });
}

tp_result tp_client_set_geometry(tp_client client, tp_sweep_function sweep, void* user) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    refuse_in_callback();
    (void)self.manifest();
    if (sweep == nullptr) reject("sweep is null");
    self.client.set_geometry(std::make_shared<CallbackGeometry>(sweep, user));
  });
}
