#include "client/bindings/godot/extension/variant.hpp"

#include <cstring>

namespace tidepool::godot {
namespace {

GDExtensionInterfaceGetProcAddress get_proc_address = nullptr;

/// The functions that are called in every frame.
struct Interface {
  GDExtensionInterfaceVariantNewCopy copy = interface<decltype(copy)>("variant_new_copy");
  GDExtensionInterfaceVariantDestroy destroy = interface<decltype(destroy)>("variant_destroy");
  GDExtensionInterfaceVariantConstruct construct = interface<decltype(construct)>("variant_construct");
  GDExtensionInterfaceVariantGetType get_type = interface<decltype(get_type)>("variant_get_type");
  GDExtensionInterfaceVariantGet get = interface<decltype(get)>("variant_get");
  GDExtensionInterfaceVariantSet set = interface<decltype(set)>("variant_set");
  GDExtensionInterfaceVariantCall call = interface<decltype(call)>("variant_call");
  GDExtensionInterfaceGetVariantFromTypeConstructor from =
      interface<decltype(from)>("get_variant_from_type_constructor");
  GDExtensionInterfaceGetVariantToTypeConstructor to = interface<decltype(to)>("get_variant_to_type_constructor");
  GDExtensionInterfaceGetVariantGetInternalPtrFunc inside =
      interface<decltype(inside)>("variant_get_ptr_internal_getter");
  GDExtensionInterfaceVariantGetPtrDestructor destructor =
      interface<decltype(destructor)>("variant_get_ptr_destructor");
  GDExtensionInterfaceStringNameNewWithUtf8Chars new_name =
      interface<decltype(new_name)>("string_name_new_with_utf8_chars");
  GDExtensionInterfaceStringNewWithUtf8Chars new_text = interface<decltype(new_text)>("string_new_with_utf8_chars");
  GDExtensionInterfacePackedByteArrayOperatorIndex byte_at =
      interface<decltype(byte_at)>("packed_byte_array_operator_index");
  GDExtensionInterfaceObjectGetInstanceFromId object = interface<decltype(object)>("object_get_instance_from_id");
};

const Interface& api() {
  static const Interface loaded;
  return loaded;
}

std::uint8_t* first_byte(GDExtensionVariantPtr array) {
  return api().byte_at(api().inside(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY)(array), 0);
}

}  // namespace

void load_interface(GDExtensionInterfaceGetProcAddress get_address) { get_proc_address = get_address; }
GDExtensionInterfaceFunctionPtr interface_function(const char* name) { return get_proc_address(name); }

StringName::StringName(const char* text) { api().new_name(&data_, text); }
StringName::~StringName() { api().destructor(GDEXTENSION_VARIANT_TYPE_STRING_NAME)(&data_); }

Variant::Variant(const Variant& other) { api().copy(&data_, &other.data_); }
Variant::~Variant() { api().destroy(&data_); }

Variant Variant::of(GDExtensionVariantType type, const void* value) {
  Variant made;
  api().from(type)(&made.data_, const_cast<void*>(value));
  return made;
}

Variant Variant::empty(GDExtensionVariantType type) {
  Variant made;
  GDExtensionCallError error{};
  api().construct(type, &made.data_, nullptr, 0, &error);
  return made;
}

Variant Variant::of_text(const char* text) {
  void* string = nullptr;
  api().new_text(&string, text != nullptr ? text : "");
  Variant made = of(GDEXTENSION_VARIANT_TYPE_STRING, &string);
  api().destructor(GDEXTENSION_VARIANT_TYPE_STRING)(&string);
  return made;
}

Variant Variant::of_bytes(std::span<const std::byte> bytes) {
  Variant made = empty(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
  if (bytes.empty()) return made;
  const auto size = static_cast<std::int64_t>(bytes.size());
  made.call(StringName("resize"), of(GDEXTENSION_VARIANT_TYPE_INT, &size));
  std::memcpy(first_byte(&made.data_), bytes.data(), bytes.size());
  return made;
}

Variant Variant::of_object(GDObjectInstanceID id) {
  GDExtensionObjectPtr object = api().object(id);
  return object != nullptr ? of(GDEXTENSION_VARIANT_TYPE_OBJECT, &object) : Variant();
}

GDExtensionVariantType Variant::type() const { return api().get_type(&data_); }

void Variant::convert(GDExtensionVariantType wanted, void* value) const {
  // The conversion itself reads the Variant's memory as the wanted type, whatever it holds.
  Variant converted;
  GDExtensionCallError error{};
  const GDExtensionConstVariantPtr self = &data_;
  api().construct(wanted, &converted.data_, &self, 1, &error);
  if (converted.type() == wanted) api().to(wanted)(value, &converted.data_);
}

std::string Variant::bytes() const {
  const bool is_bytes = type() == GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
  const Variant array = is_bytes ? *this : call(StringName("to_utf8_buffer"));
  const auto size = array.call(StringName("size")).as<std::size_t>(GDEXTENSION_VARIANT_TYPE_INT);
  return size > 0 ? std::string(reinterpret_cast<const char*>(first_byte(&array.data_)), size) : std::string();
}

Variant Variant::get(const Variant& key) const {
  Variant found;
  GDExtensionBool valid = 0;
  api().get(&data_, &key.data_, &found.data_, &valid);
  return valid != 0 ? found : Variant();
}

void Variant::set(const Variant& key, const Variant& value) {
  GDExtensionBool valid = 0;
  api().set(&data_, &key.data_, &value.data_, &valid);
}

Variant Variant::call_with(const StringName& method, std::span<const GDExtensionConstVariantPtr> arguments) const {
  Variant result;
  GDExtensionCallError error{};
  api().call(&data_, method.get(), arguments.data(), static_cast<GDExtensionInt>(arguments.size()), &result.data_,
             &error);
  return result;
}

}  // namespace tidepool::godot
