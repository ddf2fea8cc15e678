#include "server/config/obj_check.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "common/base/text.hpp"
#include "common/base/wording.hpp"
#include "server/config/refusal.hpp"

namespace tidepool::detail {
namespace {

constexpr std::size_t kMaxObjCorners = 1024;
constexpr std::string_view kObjBlanks = " \t\v\f";
/// Looks, names, and points and curves, which stop nothing.
constexpr auto kIdleObjStatements = std::to_array<std::string_view>(
    {"vt",        "vn",     "vp",    "vw",     "g",   "o",    "s",     "mg",       "usemtl",   "mtllib",
     "usemap",    "maplib", "l",     "p",      "t",   "lod",  "bevel", "c_interp", "d_interp", "shadow_obj",
     "trace_obj", "ctech",  "stech", "cstype", "deg", "curv", "curv2", "parm",     "end"});

/// Empty unless all of `word` is one.
template <class Number>
std::optional<Number> obj_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc() && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

/// Windows prints what is not a number as `-1.#IND`, which is no comment.
std::string_view without_obj_comment(std::string_view line) {
  const std::size_t mark = line.find('#');
  return mark != std::string_view::npos && line.substr(0, mark).ends_with('.') ? line : line.substr(0, mark);
}

class ObjCheck {
 public:
  explicit ObjCheck(std::string_view file) : place_{file} {}

  std::string run(std::string_view text) {
    for (std::size_t line = 1; !text.empty(); ++line) {
      if (words_.empty()) place_.line = line;
      const std::string_view whole = text.substr(0, text.find('\n'));
      unfinished_ = whole.size() == text.size();
      text.remove_prefix(std::min(whole.size() + 1, text.size()));
      if (add_words(without_obj_comment(whole)) && !text.empty()) continue;
      if (!words_.empty()) check_statement();
      words_.clear();
    }
    if (vertices_ == 0 && highest_ == 0) refuse({place_.file}, "the mesh is empty: it has no vertices and no faces");
    if (highest_ == 0) refuse({place_.file}, R"(the mesh has no faces, expected lines such as "f 1 2 3")");
    if (highest_ > vertices_) {
      refuse(highest_place_, "the face names vertex " + std::to_string(highest_) + ", but the file has only " +
                                 std::to_string(vertices_));
    }
    return std::move(out_);
  }

 private:
  /// True if the statement goes on in the next line.
  bool add_words(std::string_view line) {
    line = line.substr(0, line.find_last_not_of(kObjBlanks) + 1);
    const bool goes_on = line.ends_with('\\');
    if (goes_on) line.remove_suffix(1);
    for (std::size_t at = line.find_first_not_of(kObjBlanks); at != std::string_view::npos;) {
      const std::size_t end = line.find_first_of(kObjBlanks, at);
      words_.push_back(line.substr(at, end - at));
      at = line.find_first_not_of(kObjBlanks, end);
    }
    // A name that ends as a Windows folder does must not swallow the vertex below it.
    return goes_on && !words_.empty() &&
           (words_[0] == "v" || words_[0] == "f" || words_[0] == "l" || words_[0] == "curv" || words_[0] == "parm");
  }

  void check_statement() {
    const std::string_view kind = words_[0];
    if (kind == "v") {
      check_vertex();
    } else if (kind == "f") {
      check_face();
    } else if (kind == "surf") {
      refuse(place_, "this is a free-form surface, expected polygons: convert it to a mesh before exporting");
    } else if (std::ranges::count(kIdleObjStatements, kind) == 0) {
      refuse(place_,
             "the line starts with " + quote(kind) + R"(, expected a Wavefront OBJ statement such as "v" or "f")");
    }
  }

  void check_vertex() {
    for (std::size_t i = 1; i < words_.size(); ++i) {
      const auto value = obj_number<double>(words_[i]);
      if (value && std::abs(*value) <= std::numeric_limits<float>::max()) continue;
      const bool comma = words_[i].find(',') != std::string_view::npos;
      refuse(place_, complaint("a coordinate", quote(words_[i]),
                               comma ? "a number with a decimal point and no comma: export in an English locale"
                                     : "a finite number"));
    }
    // A weight or a colour may follow.
    const std::size_t count = words_.size() - 1;
    if (count < 3 || count == 5 || count > 7) {
      refuse(place_, "the vertex has " + std::to_string(count) + " numbers, expected X, Y and Z");
    }
    if (count == 4 && obj_number<double>(words_[4]) != 1) {
      refuse(place_, complaint("the vertex's fourth number", quote(words_[4]), "1 or none"));
    }
    ++vertices_;
    out_ += 'v';
    for (std::size_t i = 1; i <= 3; ++i) (out_ += ' ') += words_[i];
    out_ += '\n';
  }

  void check_face() {
    const std::size_t count = words_.size() - 1;
    if (count > kMaxObjCorners) {
      refuse(place_,
             "the face has " + std::to_string(count) + " corners, expected at most " + std::to_string(kMaxObjCorners));
    }
    if (count < 3 && unfinished_) refuse(place_, "the file ends in the middle of a face: export it again");
    // Welding leaves such points and lines behind, and they stop nothing.
    if (count < 3) return;
    out_ += 'f';
    for (std::size_t i = 1; i <= count; ++i) (out_ += ' ') += std::to_string(vertex_of(words_[i]));
    out_ += '\n';
  }

  /// Counted from one.
  std::int64_t vertex_of(std::string_view corner) {
    const std::size_t slash = std::min(corner.find('/'), corner.size());
    const auto given = obj_number<std::int32_t>(corner.substr(0, slash));
    if (!given || corner.find_first_not_of("0123456789/+-", slash) != std::string_view::npos ||
        std::ranges::count(corner, '/') > 2) {
      refuse(place_, complaint("a corner", quote(corner), "whole numbers, such as 7, 7/2, 7//3 or 7/2/3"));
    }
    if (*given == 0) refuse(place_, "the face names vertex 0, but vertices are counted from 1");
    const std::int64_t index = *given > 0 ? *given : vertices_ + 1 + *given;
    if (index < 1) {
      refuse(place_, "the face names vertex " + std::to_string(*given) + ", but only " + std::to_string(vertices_) +
                         " come before it");
    }
    if (index > highest_) {
      highest_ = index;
      highest_place_ = place_;
    }
    return index;
  }

  FilePlace place_;
  WordList words_;
  std::string out_;
  bool unfinished_ = false;  ///< The line is the last, and has no end.
  std::int64_t vertices_ = 0;
  /// A face may name a vertex that comes later, so this is judged at the end.
  std::int64_t highest_ = 0;
  FilePlace highest_place_;
};

}  // namespace

std::string check_obj(std::string_view file, std::string_view text) { return ObjCheck(file).run(text); }

}  // namespace tidepool::detail
