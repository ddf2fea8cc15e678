// Converts values between the C++ SDK and the C ABI.
#pragma once

#include <unordered_set>

#include "client/c_api/boundary.hpp"
#include "tidepool/field.hpp"
#include "tidepool/geometry.hpp"

namespace tidepool::c_api {

/// Keeps alive the strings that were returned to the caller. Equal strings are stored once.
class TextStore {
 public:
  const char* keep(std::string_view text) { return texts_.emplace(text).first->c_str(); }
  void clear() { texts_.clear(); }

 private:
  std::unordered_set<std::string> texts_;
};

constexpr tp_bool to_c(bool flag) { return flag ? 1 : 0; }
constexpr tp_vec3 to_c(Vec3 v) { return {v.x, v.y, v.z}; }
constexpr tp_quat to_c(Quat q) { return {q.x, q.y, q.z, q.w}; }
constexpr tp_transform to_c(const Transform& t) { return {to_c(t.position), to_c(t.rotation), to_c(t.scale)}; }
constexpr Vec3 from_c(tp_vec3 v) { return {v.x, v.y, v.z}; }
constexpr Quat from_c(tp_quat q) { return {q.x, q.y, q.z, q.w}; }
constexpr Transform from_c(const tp_transform& t) { return {from_c(t.position), from_c(t.rotation), from_c(t.scale)}; }

constexpr tp_sweep_hit to_c(const std::optional<LevelHit>& hit) {
  if (!hit) return {};
  return {1, hit->share, to_c(hit->point), to_c(hit->normal), to_c(hit->velocity), hit->actor.bits()};
}
/// Asks the game's own collision.
inline std::optional<LevelHit> sweep_with(tp_sweep_function function, void* user, const tp_sweep& sweep) {
  tp_sweep_hit hit{};
  call_back(function, user, &sweep, &hit);
  if (hit.hit == 0) return {};
  return LevelHit{hit.fraction, from_c(hit.point), from_c(hit.normal), ActorId(hit.actor), from_c(hit.velocity)};
}

enum class AnyEnum : std::int64_t {};

/// Calls `work` with a value of the C++ type that stands for the field type.
template <class Work>
void with_type(FieldType type, Work work) {
  const auto offer = [&]<class... T>(T... samples) { ((detail::kTypeOf<T> == type ? work(samples) : void()), ...); };
  offer(false, std::int64_t{}, std::uint64_t{}, 0.0F, Angle{}, Vec3{}, AnyEnum{}, TagSet{}, std::string{}, Bytes{},
        Timestamp{}, ActorId{}, PlayerId{});
}

tp_value to_c(const Value& value, TextStore& texts);
/// Converts a value that was looked up by name. An empty value means that there is no such field, and is rejected.
tp_value found_value(const Value& value, const std::string& name, TextStore& texts);
/// Rejects a value whose type is not the field's.
Value from_c(const tp_value& value, const FieldDesc& field);
/// One value for each of the `declared` members of the input or event `kind`. Those not given have their initial
/// values.
std::vector<Value> from_c(std::span<const tp_member> given, const std::string& kind,
                          std::span<const FieldDesc> declared, const Manifest& manifest);

}  // namespace tidepool::c_api
