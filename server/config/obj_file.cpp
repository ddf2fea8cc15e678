#include "server/config/obj_file.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "common/base/text.hpp"
#include "common/base/wording.hpp"
#include "server/config/load_error.hpp"
#include "server/config/polygon.hpp"

namespace tidepool::detail {
namespace {

constexpr std::size_t kMaxObjCorners = 1024;
constexpr std::string_view kObjBlanks = " \t\v\f";
/// Materials, group names, points and curves, none of which matters to collision.
constexpr auto kIgnoredObjStatements = std::to_array<std::string_view>(
    {"vt",        "vn",     "vp",    "vw",     "g",   "o",    "s",     "mg",       "usemtl",   "mtllib",
     "usemap",    "maplib", "l",     "p",      "t",   "lod",  "bevel", "c_interp", "d_interp", "shadow_obj",
     "trace_obj", "ctech",  "stech", "cstype", "deg", "curv", "curv2", "parm",     "end"});

/// Returns nothing unless the whole of `word` is a number.
template <class Number>
std::optional<Number> obj_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc() && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

/// Windows prints NaN as `-1.#IND`, so a `#` after a point does not start a comment.
std::string_view without_obj_comment(std::string_view line) {
  const std::size_t mark = line.find('#');
  return mark != std::string_view::npos && line.substr(0, mark).ends_with('.') ? line : line.substr(0, mark);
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

/// Checks and converts each statement as it comes to it.
class ObjParser {
 public:
  explicit ObjParser(std::string_view file) : place_{file} {}

  LevelMesh run(std::string_view text) {
    for (std::size_t line = 1; !text.empty(); ++line) {
      if (words_.empty()) place_.line = line;
      const std::string_view whole = text.substr(0, text.find('\n'));
      unfinished_ = whole.size() == text.size();
      text.remove_prefix(std::min(whole.size() + 1, text.size()));
      if (add_words(without_obj_comment(whole)) && !text.empty()) continue;
      if (!words_.empty()) parse_statement();
      words_.clear();
    }
    if (mesh_.vertices.empty() && faces_.empty())
      refuse({place_.file}, "the mesh is empty: it has no vertices and no faces");
    if (faces_.empty()) refuse({place_.file}, R"(the mesh has no faces, expected lines such as "f 1 2 3")");
    if (highest_ > std::ssize(mesh_.vertices)) {
      refuse(highest_place_, "the face names vertex " + std::to_string(highest_) + ", but the file has only " +
                                 std::to_string(mesh_.vertices.size()));
    }
    for (std::vector<std::uint32_t>& face : faces_) add_polygon(mesh_, std::move(face));
    if (mesh_.triangles.empty()) refuse({place_.file}, "the mesh is empty: none of its faces has an area");
    drop_unused_vertices(mesh_);
    return std::move(mesh_);
  }

 private:
  /// Returns true if the statement continues on the next line.
  bool add_words(std::string_view line) {
    line = line.substr(0, line.find_last_not_of(kObjBlanks) + 1);
    const bool goes_on = line.ends_with('\\');
    if (goes_on) line.remove_suffix(1);
    for (std::size_t at = line.find_first_not_of(kObjBlanks); at != std::string_view::npos;) {
      const std::size_t end = line.find_first_of(kObjBlanks, at);
      words_.push_back(line.substr(at, end - at));
      at = line.find_first_not_of(kObjBlanks, end);
    }
    // Only geometry continues, so a name that ends in a backslash (a Windows folder) does not swallow the next line.
    return goes_on && !words_.empty() &&
           (words_[0] == "v" || words_[0] == "f" || words_[0] == "l" || words_[0] == "curv" || words_[0] == "parm");
  }

  void parse_statement() {
    const std::string_view kind = words_[0];
    if (kind == "v") {
      parse_vertex();
    } else if (kind == "f") {
      parse_face();
    } else if (kind == "surf") {
      refuse(place_, "this is a free-form surface, expected polygons: convert it to a mesh before exporting");
    } else if (std::ranges::count(kIgnoredObjStatements, kind) == 0) {
      refuse(place_,
             "the line starts with " + quote(kind) + R"(, expected a Wavefront OBJ statement such as "v" or "f")");
    }
  }

  [[nodiscard]] float coordinate(std::string_view word) const {
    const auto value = obj_number<double>(word);
    if (value && std::abs(*value) <= std::numeric_limits<float>::max()) return static_cast<float>(*value);
    const bool comma = word.find(',') != std::string_view::npos;
    refuse(place_, mismatch_message("a coordinate", quote(word),
                                    comma ? "a number with a decimal point and no comma: export in an English locale"
                                          : "a finite number"));
  }

  void parse_vertex() {
    std::array<float, 3> position{};
    for (std::size_t i = 1; i < words_.size(); ++i) {
      const float value = coordinate(words_[i]);
      if (i <= position.size()) position[i - 1] = value;
    }
    // A weight or a colour may follow.
    const std::size_t count = words_.size() - 1;
    if (count < 3 || count == 5 || count > 7) {
      refuse(place_, "the vertex has " + std::to_string(count) + " numbers, expected X, Y and Z");
    }
    if (count == 4 && obj_number<double>(words_[4]) != 1) {
      refuse(place_, mismatch_message("the vertex's fourth number", quote(words_[4]), "1 or none"));
    }
    mesh_.vertices.push_back({position[0], position[1], position[2]});
  }

  void parse_face() {
    const std::size_t count = words_.size() - 1;
    if (count > kMaxObjCorners) {
      refuse(place_,
             "the face has " + std::to_string(count) + " corners, expected at most " + std::to_string(kMaxObjCorners));
    }
    if (count < 3 && unfinished_) refuse(place_, "the file ends in the middle of a face: export it again");
    // Welding vertices leaves such degenerate faces behind, and nothing can collide with them.
    if (count < 3) return;
    std::vector<std::uint32_t>& face = faces_.emplace_back(count);
    for (std::size_t i = 0; i < count; ++i) face[i] = vertex_index(words_[i + 1]);
  }

  /// Returns the corner's index in `mesh_.vertices`. The file counts from 1, or back from the last vertex if negative.
  std::uint32_t vertex_index(std::string_view corner) {
    const std::size_t slash = std::min(corner.find('/'), corner.size());
    const auto given = obj_number<std::int32_t>(corner.substr(0, slash));
    if (!given || corner.find_first_not_of("0123456789/+-", slash) != std::string_view::npos ||
        std::ranges::count(corner, '/') > 2) {
      refuse(place_, mismatch_message("a corner", quote(corner), "whole numbers, such as 7, 7/2, 7//3 or 7/2/3"));
    }
    if (*given == 0) refuse(place_, "the face names vertex 0, but vertices are counted from 1");
    const std::int64_t index = *given > 0 ? *given : std::ssize(mesh_.vertices) + 1 + *given;
    if (index < 1) {
      refuse(place_, "the face names vertex " + std::to_string(*given) + ", but only " +
                         std::to_string(mesh_.vertices.size()) + " come before it");
    }
    if (index > highest_) {
      highest_ = index;
      highest_place_ = place_;
    }
    return static_cast<std::uint32_t>(index - 1);
  }

  FileLocation place_;
  WordList words_;
  bool unfinished_ = false;  ///< The current line is the file's last, and has no newline.
  LevelMesh mesh_;
  /// A face may name a vertex that comes later, so indices are checked and faces triangulated at the end of the file.
  std::vector<std::vector<std::uint32_t>> faces_;
  std::int64_t highest_ = 0;
  FileLocation highest_place_;
};

}  // namespace

LevelMesh read_obj(std::string_view file, std::string_view text) { return ObjParser(file).run(text); }

}  // namespace tidepool::detail
