#include "server/config/gltf_file.hpp"

#include <map>
#include <numeric>
#include <set>

#include "common/base/text.hpp"
#include "common/base/wide.hpp"
#include "common/base/wording.hpp"
#include "server/config/gltf_document.hpp"

namespace tidepool::detail {
namespace {

/// An affine transform. `Transform` would not do, since scaled parents shear their children.
struct GltfMatrix {
  WideVec x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin{};

  /// From a translation, a quaternion and a scale.
  static GltfMatrix of(const double* t, const double* q, const double* s) {
    const WideVec axis{q[0], q[1], q[2]};
    const double square = wide_dot(axis, axis) + q[3] * q[3];
    const auto turned = [&](WideVec v) {
      const WideVec twice = wide_scaled(wide_cross(axis, v), square > 0 ? 2 / square : 0);
      return wide_sum(wide_sum(v, twice, q[3]), wide_cross(axis, twice), 1);
    };
    return {turned({s[0], 0, 0}), turned({0, s[1], 0}), turned({0, 0, s[2]}), {t[0], t[1], t[2]}};
  }

  [[nodiscard]] WideVec direction(WideVec v) const { return wide_sum(wide_sum(wide_scaled(x, v.x), y, v.y), z, v.z); }
  [[nodiscard]] WideVec point(WideVec v) const { return wide_sum(origin, direction(v), 1); }
  [[nodiscard]] bool mirrors() const { return wide_dot(wide_cross(x, y), z) < 0; }
  GltfMatrix operator*(const GltfMatrix& child) const {
    return {direction(child.x), direction(child.y), direction(child.z), point(child.origin)};
  }
};

struct GltfTransformPart {
  const char* attribute;
  std::size_t width;
  std::array<double, 4> identity;
};
constexpr std::array<GltfTransformPart, 3> kGltfTransformParts{
    {{"TRANSLATION", 3, {}}, {"ROTATION", 4, {0, 0, 0, 1}}, {"SCALE", 3, {1, 1, 1}}}};

class GltfSceneReader {
 public:
  GltfSceneReader(const std::string& path, const FileReader& read, const FileLocation& named_at)
      : file_(path, read, named_at) {}

  [[nodiscard]] const std::string& generator() const { return file_.model().asset.generator; }

  std::vector<LevelNode> run() {
    struct Visit {
      int node;
      std::optional<std::size_t> parent;
      GltfMatrix above;
    };
    std::vector<Visit> to_visit;
    const auto push = [&](const std::vector<int>& children, std::optional<std::size_t> parent,
                          const GltfMatrix& above) {
      for (std::size_t i = children.size(); i-- > 0;) to_visit.push_back({children[i], parent, above});
    };
    push(roots(), {}, {});
    std::vector<LevelNode> nodes;
    std::vector<bool> visited(file_.model().nodes.size());
    while (!to_visit.empty()) {
      const Visit visit = to_visit.back();
      to_visit.pop_back();
      const tinygltf::Node& node = file_.at(file_.model().nodes, visit.node, "node");
      subject_ = "node " + (node.name.empty() ? number(visit.node) : quote(node.name));
      if (visited[static_cast<std::size_t>(visit.node)]) fail("it is in the scene twice, or is its own ancestor");
      visited[static_cast<std::size_t>(visit.node)] = true;
      const GltfMatrix world = visit.above * matrix_of(node);
      push(node.children, nodes.size(), world);
      nodes.push_back({.name = node.name,
                       .parent = visit.parent,
                       .position = checked(world.origin),
                       .axes = {checked(world.x), checked(world.y), checked(world.z)}});
      if (node.mesh == -1) continue;
      const LevelMesh& mesh = mesh_of(node.mesh);
      for (const GltfMatrix& instance : instances_of(node)) place(mesh, world * instance, nodes.back().mesh);
    }
    return nodes;
  }

 private:
  /// glTF repeats a vertex for each normal that it has. Clients are sent it once.
  using VertexNumbers = std::map<std::array<double, 3>, std::uint32_t>;

  [[noreturn]] void fail(const std::string& message) const { file_.fail(subject_ + ": " + message); }

  /// A file with no scene is taken as one of all its nodes.
  [[nodiscard]] std::vector<int> roots() const {
    const tinygltf::Model& model = file_.model();
    if (!model.scenes.empty()) return file_.at(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
    std::set<int> children;
    for (const tinygltf::Node& node : model.nodes) children.insert(node.children.begin(), node.children.end());
    std::vector<int> all(model.nodes.size());
    std::iota(all.begin(), all.end(), 0);
    std::erase_if(all, [&](int node) { return children.contains(node); });
    return all;
  }

  [[nodiscard]] Vec3 checked(WideVec v) const {
    constexpr double kFar = 1e12;
    if (!(wide_dot(v, v) <= kFar * kFar))
      fail("it is too large or far, expected coordinates of at most " + number(kFar));
    return narrowed(v);
  }

  /// Each list is empty, or has `count` elements.
  [[nodiscard]] std::vector<GltfMatrix> matrices_of(const std::array<std::vector<double>, 3>& parts,
                                                    std::size_t count) const {
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const std::size_t wanted = count * kGltfTransformParts[part].width;
      if (parts[part].empty() || parts[part].size() == wanted) continue;
      fail("its " + folded(kGltfTransformParts[part].attribute) + " has " + std::to_string(parts[part].size()) +
           " numbers, expected " + std::to_string(wanted));
    }
    std::vector<GltfMatrix> matrices(count);
    for (std::size_t i = 0; i < count; ++i) {
      const auto of = [&](std::size_t part) {
        return parts[part].empty() ? kGltfTransformParts[part].identity.data()
                                   : &parts[part][i * kGltfTransformParts[part].width];
      };
      matrices[i] = GltfMatrix::of(of(0), of(1), of(2));
    }
    return matrices;
  }

  [[nodiscard]] GltfMatrix matrix_of(const tinygltf::Node& node) const {
    const std::vector<double>& m = node.matrix;
    if (m.empty()) return matrices_of({node.translation, node.rotation, node.scale}, 1)[0];
    if (m.size() != 16) fail("its matrix has " + std::to_string(m.size()) + " numbers, expected 16");
    return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
  }

  /// Where the copies of a node's mesh are, relative to the node.
  std::vector<GltfMatrix> instances_of(const tinygltf::Node& node) {
    const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
    if (extension == node.extensions.end() || !extension->second.Has("attributes")) return {GltfMatrix()};
    const tinygltf::Value& attributes = extension->second.Get("attributes");
    std::array<std::vector<double>, 3> parts;
    std::size_t count = 1;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const auto& [attribute, width, identity] = kGltfTransformParts[part];
      if (!attributes.Has(attribute)) continue;
      const tinygltf::Value& accessor = attributes.Get(attribute);
      parts[part] = file_.numbers(accessor.IsInt() ? accessor.Get<int>() : -1, width);
      count = parts[part].size() / width;
    }
    check_room(count);
    return matrices_of(parts, count);
  }

  void check_room(std::size_t triangles) const {
    if (triangles_ + triangles > LevelMesh::kMaxTriangles)
      fail("the level has too many triangles, expected at most " + number(LevelMesh::kMaxTriangles));
  }

  std::vector<std::size_t> indices_of(const tinygltf::Primitive& primitive, std::size_t vertices) {
    std::vector<std::size_t> indices;
    if (primitive.indices == -1) {
      indices.resize(vertices);
      std::iota(indices.begin(), indices.end(), std::size_t{0});
      return indices;
    }
    for (const double index : file_.numbers(primitive.indices, 1)) {
      if (index < 0 || index >= static_cast<double>(vertices) || index != std::floor(index))
        fail("its mesh has the index " + number(index) + ", and only " + std::to_string(vertices) + " vertices");
      indices.push_back(static_cast<std::size_t>(index));
    }
    return indices;
  }

  void add_primitive(const tinygltf::Primitive& primitive, LevelMesh& mesh, VertexNumbers& known) {
    const int mode = primitive.mode;
    if (mode < 0 || mode > TINYGLTF_MODE_TRIANGLE_FAN) fail("its mesh has the unknown mode " + number(mode));
    const auto attribute = primitive.attributes.find("POSITION");
    if (mode < TINYGLTF_MODE_TRIANGLES || attribute == primitive.attributes.end()) return;
    const std::vector<double> positions = file_.numbers(attribute->second, 3);
    const std::vector<std::size_t> indices = indices_of(primitive, positions.size() / 3);
    const std::size_t step = mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1;
    if (indices.size() % step != 0) fail("its mesh ends in the middle of a triangle");
    check_room(mesh.triangles.size() + indices.size() / step);

    const auto point = [&](std::size_t corner) {
      const double* at = &positions[3 * indices[corner]];
      return std::array{at[0], at[1], at[2]};
    };
    const auto vertex = [&](const std::array<double, 3>& at) {
      const auto [entry, is_new] = known.try_emplace(at, static_cast<std::uint32_t>(known.size()));
      if (is_new) mesh.vertices.push_back(narrowed({at[0], at[1], at[2]}));
      return entry->second;
    };
    for (std::size_t i = 0; i + 2 < indices.size(); i += step) {
      const std::size_t flip = mode == TINYGLTF_MODE_TRIANGLE_STRIP ? i % 2 : 0;
      const auto a = point(mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i), b = point(i + 1 + flip),
                 c = point(i + 2 - flip);
      if (a != b && b != c && c != a) mesh.triangles.push_back({vertex(a), vertex(b), vertex(c)});
    }
  }

  const LevelMesh& mesh_of(int index) {
    const auto [entry, is_new] = meshes_.try_emplace(index);
    if (!is_new) return entry->second;
    VertexNumbers known;
    for (const tinygltf::Primitive& primitive : file_.at(file_.model().meshes, index, "mesh").primitives)
      add_primitive(primitive, entry->second, known);
    return entry->second;
  }

  void place(LevelMesh mesh, const GltfMatrix& world, LevelMesh& into) {
    check_room(mesh.triangles.size());
    triangles_ += mesh.triangles.size();
    for (Vec3& vertex : mesh.vertices) vertex = checked(world.point(widened(vertex)));
    if (world.mirrors()) {
      for (auto& corners : mesh.triangles) std::swap(corners[1], corners[2]);
    }
    append_mesh(into, mesh);
  }

  GltfDocument file_;
  std::string subject_;  ///< The node that is being read, for messages.
  std::map<int, LevelMesh> meshes_;
  std::size_t triangles_ = 0;
};

}  // namespace

void append_mesh(LevelMesh& into, const LevelMesh& more) {
  const auto first = static_cast<std::uint32_t>(into.vertices.size());
  into.vertices.insert(into.vertices.end(), more.vertices.begin(), more.vertices.end());
  for (const auto& [a, b, c] : more.triangles) into.triangles.push_back({first + a, first + b, first + c});
}

GltfScene read_gltf(const std::string& path, const FileReader& read, const FileLocation& named_at) {
  GltfSceneReader reader(path, read, named_at);
  std::vector<LevelNode> nodes = reader.run();
  if (std::ranges::all_of(nodes, [](const LevelNode& node) { return node.mesh.triangles.empty(); }))
    refuse({path}, "its scene has no triangles: export the level's meshes with it");
  return {std::move(nodes), reader.generator()};
}

}  // namespace tidepool::detail
