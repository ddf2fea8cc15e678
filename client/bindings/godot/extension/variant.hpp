// Godot's Variant, over its C interface. Everything goes through Variant calls, so no method's hash is needed.
#pragma once

#include <gdextension_interface.h>

#include <array>
#include <span>
#include <string>

namespace tidepool::godot {

/// Call it before anything else here.
void load_interface(GDExtensionInterfaceGetProcAddress get_address);
GDExtensionInterfaceFunctionPtr interface_function(const char* name);

template <class Function>
Function interface(const char* name) {
  return reinterpret_cast<Function>(interface_function(name));
}

class StringName {
 public:
  explicit StringName(const char* text);
  StringName(const StringName&) = delete;
  StringName& operator=(const StringName&) = delete;
  ~StringName();

  [[nodiscard]] void* get() const { return &data_; }

 private:
  mutable void* data_ = nullptr;
};

/// As laid out in a build of Godot with single precision.
class Variant {
 public:
  Variant() = default;
  Variant(const Variant& other);
  Variant& operator=(Variant other) {
    std::swap(data_, other.data_);
    return *this;
  }
  ~Variant();

  /// `value` has the layout of Godot's own type.
  static Variant of(GDExtensionVariantType type, const void* value);
  static Variant empty(GDExtensionVariantType type);
  static Variant of_text(const char* text);
  static Variant of_bytes(std::span<const std::byte> bytes);
  /// Null if the object has been freed.
  static Variant of_object(GDObjectInstanceID id);

  [[nodiscard]] GDExtensionVariantType type() const;
  [[nodiscard]] bool is_null() const { return type() == GDEXTENSION_VARIANT_TYPE_NIL; }
  /// Converts as Godot does, so a value of another type gives zeros.
  template <class T>
  [[nodiscard]] T as(GDExtensionVariantType wanted) const {
    T value{};
    convert(wanted, &value);
    return value;
  }
  /// Of a String, or a PackedByteArray.
  [[nodiscard]] std::string bytes() const;

  /// Of a Dictionary or an Array. Null if there is no such key.
  [[nodiscard]] Variant get(const Variant& key) const;
  void set(const Variant& key, const Variant& value);
  /// Returns null if the call fails.
  template <class... Arguments>
  Variant call(const StringName& method, const Arguments&... arguments) const {
    const std::array<GDExtensionConstVariantPtr, sizeof...(Arguments)> pointers{&arguments...};
    return call_with(method, pointers);
  }

 private:
  void convert(GDExtensionVariantType wanted, void* value) const;
  [[nodiscard]] Variant call_with(const StringName& method,
                                  std::span<const GDExtensionConstVariantPtr> arguments) const;

  mutable std::array<std::uint64_t, 3> data_{};
};

}  // namespace tidepool::godot
