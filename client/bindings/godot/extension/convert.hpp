// Converts between the C ABI's types and Variants. A struct is a Dictionary, and everything keeps Tidepool's axes.
#pragma once

#include <members.g.hpp>

#include <list>
#include <vector>

#include "client/bindings/godot/extension/variant.hpp"

namespace tidepool::godot {

template <class T>
constexpr bool kIsAbiStruct = requires(T& value) { for_each_member(value, [](const char*, auto&) {}); };

template <class T>
T sized() {
  T value{};
  if constexpr (requires { value.size; }) value.size = sizeof value;
  return value;
}

template <class T>
Variant array_bytes(const T* first, std::size_t count) {
  return Variant::of_bytes(std::as_bytes(std::span(first, count)));
}

/// Arrays and a value's text become bytes. Other pointers become null.
template <class T>
Variant to_variant(const T& value) {
  if constexpr (std::same_as<T, bool>) {
    return Variant::of(GDEXTENSION_VARIANT_TYPE_BOOL, &value);
  } else if constexpr (std::integral<T>) {
    const auto whole = static_cast<std::int64_t>(value);
    return Variant::of(GDEXTENSION_VARIANT_TYPE_INT, &whole);
  } else if constexpr (std::floating_point<T>) {
    const double real = value;
    return Variant::of(GDEXTENSION_VARIANT_TYPE_FLOAT, &real);
  } else if constexpr (std::same_as<T, const char*>) {
    return Variant::of_text(value);
  } else if constexpr (std::same_as<T, tp_vec3>) {
    return Variant::of(GDEXTENSION_VARIANT_TYPE_VECTOR3, &value);
  } else if constexpr (std::same_as<T, tp_quat>) {
    return Variant::of(GDEXTENSION_VARIANT_TYPE_QUATERNION, &value);
  } else if constexpr (std::is_array_v<T>) {
    return array_bytes(value, std::size(value));
  } else if constexpr (kIsAbiStruct<T>) {
    Variant all = Variant::empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
    T copy = value;
    for_each_member(copy, [&](const char* name, const auto& member) { all.set(to_variant(name), to_variant(member)); });
    if constexpr (std::same_as<T, tp_event>)
      all.set(Variant::of_text("items"), array_bytes(value.items, value.item_count));
    if constexpr (std::same_as<T, tp_mesh>) {
      all.set(Variant::of_text("vertices"), array_bytes(value.vertices, value.vertex_count));
      all.set(Variant::of_text("corners"), array_bytes(value.corners, 3 * value.triangle_count));
    }
    return all;
  } else {
    return {};
  }
}

template <>
inline Variant to_variant(const tp_value& value) {
  if (value.holds == TP_INTEGER) return to_variant(value.integer);
  if (value.holds == TP_ID) return to_variant(value.id);
  if (value.holds == TP_REAL) return to_variant(value.real);
  if (value.holds == TP_VECTOR) return to_variant(value.vector);
  if (value.holds == TP_TAGS) return to_variant(value.tags);
  return value.holds == TP_TEXT ? array_bytes(value.text, value.length) : Variant();
}

/// Reads Variants, and keeps what the results point to.
class Reader {
 public:
  /// Null leaves `value` as it is.
  template <class T>
  void read(const Variant& given, T& value) {
    if (given.is_null()) return;
    if constexpr (std::integral<T>) {
      value = static_cast<T>(given.as<std::int64_t>(GDEXTENSION_VARIANT_TYPE_INT));
    } else if constexpr (std::floating_point<T>) {
      value = static_cast<T>(given.as<double>(GDEXTENSION_VARIANT_TYPE_FLOAT));
    } else if constexpr (std::same_as<T, const char*>) {
      value = keep(given).c_str();
    } else if constexpr (std::same_as<T, tp_vec3>) {
      value = given.as<T>(GDEXTENSION_VARIANT_TYPE_VECTOR3);
    } else if constexpr (std::same_as<T, tp_quat>) {
      value = given.as<T>(GDEXTENSION_VARIANT_TYPE_QUATERNION);
    } else if constexpr (std::same_as<T, const tp_transform*>) {
      read(given, transforms_.emplace_back());
      value = &transforms_.back();
    } else if constexpr (kIsAbiStruct<T>) {
      for_each_member(value, [&](const char* name, auto& member) { read(given.get(to_variant(name)), member); });
      read_arrays(given, value);
    }
  }

  /// A value is given as the pair of what it holds, such as `TP_REAL`, and that.
  void read(const Variant& pair, tp_value& value) {
    read(pair.get(to_variant(0)), value.holds);
    const Variant held = pair.get(to_variant(1));
    read(held, value.integer);
    read(held, value.id);
    read(held, value.real);
    read(held, value.vector);
    if (value.holds != TP_TEXT && value.holds != TP_TAGS) return;
    const std::string& bytes = keep(held);
    value.text = bytes.data();
    value.length = bytes.size();
    bytes.copy(reinterpret_cast<char*>(value.tags), sizeof value.tags);
  }

  /// From a Dictionary of such pairs.
  std::span<const tp_member> read_members(const Variant& given) {
    const Variant names = given.call(StringName("keys"));
    members_.resize(names.call(StringName("size")).as<std::size_t>(GDEXTENSION_VARIANT_TYPE_INT));
    for (std::size_t i = 0; i < members_.size(); ++i) {
      const Variant name = names.get(to_variant(i));
      read(name, members_[i].name);
      read(given.get(name), members_[i].value);
    }
    return members_;
  }

 private:
  const std::string& keep(const Variant& given) { return texts_.emplace_back(given.bytes()); }

  /// Each length is that of the bytes, whatever the Dictionary says.
  template <class T>
  void read_array(const Variant& given, const char* name, const T*& first, std::size_t& count,
                  std::size_t size_of_one) {
    const std::string& bytes = keep(given.get(to_variant(name)));
    first = bytes.empty() ? nullptr : static_cast<const T*>(static_cast<const void*>(bytes.data()));
    count = bytes.size() / size_of_one;
  }
  static void read_arrays(const Variant& /*given*/, const auto& /*value*/) {}
  void read_arrays(const Variant& given, tp_client_options& options) {
    read_array(given, "payload", options.payload, options.payload_size, 1);
    read_array(given, "replay_bytes", options.replay_bytes, options.replay_size, 1);
  }
  void read_arrays(const Variant& given, tp_mesh& mesh) {
    read_array(given, "vertices", mesh.vertices, mesh.vertex_count, sizeof(tp_vec3));
    read_array(given, "corners", mesh.corners, mesh.triangle_count, 3 * sizeof(std::uint32_t));
  }

  std::list<std::string> texts_;
  std::list<tp_transform> transforms_;
  std::vector<tp_member> members_;
};

}  // namespace tidepool::godot
