// The class TidepoolSdk, whose static methods are the C ABI's functions without their `tp_`.
//
// A method takes the function's inputs, and returns its output: true if it has none, and null if it fails.
#include <optional>
#include <tuple>
#include <utility>

#include "client/bindings/godot/extension/callbacks.hpp"
#include "client/bindings/godot/extension/convert.hpp"

namespace tidepool::godot {
namespace {

constexpr const char* kClassName = "TidepoolSdk";
thread_local tp_result last_result = TP_OK;

/// One call from a script. It gives the C function its parameters in order, and collects its output.
class Call {
 public:
  explicit Call(std::span<const GDExtensionConstVariantPtr> arguments) : arguments_(arguments) {}

  /// What a parameter of type `P` is, or points to.
  template <class P>
  auto make() {
    using Target = std::remove_cv_t<std::remove_pointer_t<P>>;
    if constexpr (std::same_as<P, tp_step*>) {
      return running_step();
    } else if constexpr (std::same_as<P, const tp_member*>) {
      const std::span members = reader_.read_members(next());
      // The parameter after it is their count.
      implied_ = to_variant(members.size());
      return members.data();
    } else {
      auto value = sized<std::conditional_t<std::same_as<P, const char*>, P, Target>>();
      if constexpr (!kIsOutput<P>) reader_.read(next(), value);
      return value;
    }
  }

  template <class P>
  static P pass(auto& made) {
    if constexpr (std::same_as<P, std::remove_reference_t<decltype(made)>>) {
      return made;
    } else {
      return &made;
    }
  }

  template <class P>
  void collect(const auto& made) {
    if constexpr (std::same_as<P, const tp_id**>) {
      ids_ = made;
    } else if constexpr (kIsOutput<P>) {
      if constexpr (std::same_as<P, std::size_t*>) {
        output = ids_ ? array_bytes(*ids_, made) : to_variant(made);
      } else {
        output = to_variant(made);
      }
    }
  }

  Variant output = to_variant(true);

 private:
  template <class P>
  static constexpr bool kIsOutput =
      std::is_pointer_v<P> && !std::is_const_v<std::remove_pointer_t<P>> && !std::same_as<P, tp_step*>;

  Variant next() {
    if (!implied_.is_null()) return std::exchange(implied_, Variant());
    return used_ < arguments_.size() ? *static_cast<const Variant*>(arguments_[used_++]) : Variant();
  }

  std::span<const GDExtensionConstVariantPtr> arguments_;
  std::size_t used_ = 0;
  Variant implied_;
  Reader reader_;
  std::optional<const tp_id*> ids_;
};

template <class R, class... P>
Variant invoke(R (*function)(P...), [[maybe_unused]] Call call) {
  // Braces make the parameters in order.
  std::tuple<decltype(call.make<P>())...> made{call.make<P>()...};
  const R result = std::apply([&](auto&... each) { return function(Call::pass<P>(each)...); }, made);
  if constexpr (std::same_as<R, tp_result>) {
    last_result = result;
    if (result != TP_OK) return {};
    std::apply([&](const auto&... each) { (call.collect<P>(each), ...); }, made);
    return call.output;
  } else {
    return to_variant(result);
  }
}

template <auto Function>
void add_method(GDExtensionClassLibraryPtr library, const char* name) {
  const StringName method(name);
  GDExtensionClassMethodInfo info{};
  info.name = method.get();
  info.method_flags = GDEXTENSION_METHOD_FLAG_STATIC | GDEXTENSION_METHOD_FLAG_VARARG;
  info.call_func = [](void* /*user*/, GDExtensionClassInstancePtr /*self*/, const GDExtensionConstVariantPtr* arguments,
                      GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* /*error*/) {
    *static_cast<Variant*>(result) = invoke(Function, Call({arguments, static_cast<std::size_t>(count)}));
  };
  // With this usage, a result of no type is any Variant.
  constexpr std::uint32_t kNilIsVariant = 1U << 17U;
  const StringName none("");
  void* no_hint = nullptr;
  GDExtensionPropertyInfo returned{GDEXTENSION_VARIANT_TYPE_NIL, none.get(), none.get(), 0, &no_hint, kNilIsVariant};
  info.has_return_value = 1;
  info.return_value_info = &returned;
  interface<GDExtensionInterfaceClassdbRegisterExtensionClassMethod>("classdb_register_extension_class_method")(
      library, StringName(kClassName).get(), &info);
}

std::int64_t get_last_result() { return last_result; }

// A script cannot hold the step's pointer, so these three reach what a step in C changes in place.
tp_step step_state() { return running_step() != nullptr ? *running_step() : tp_step{}; }

bool set_step_state(tp_step state) {
  if (running_step() != nullptr) *running_step() = state;
  return running_step() != nullptr;
}

/// A negative value leaves the counter as it is.
tp_result step_counter(tp_step* step, bool second, std::int64_t value, std::uint32_t* now) {
  std::uint32_t* counters = nullptr;
  const tp_result result = tp_step_counters(step, &counters);
  if (result != TP_OK) return result;
  std::uint32_t& counter = counters[second ? 1 : 0];
  *now = counter = value >= 0 ? static_cast<std::uint32_t>(value) : counter;
  return TP_OK;
}

void add_methods(GDExtensionClassLibraryPtr library) {
  add_method<tp_schema_create>(library, "schema_create");
  add_method<tp_schema_destroy>(library, "schema_destroy");
  add_method<tp_client_create>(library, "client_create");
  add_method<tp_client_destroy>(library, "client_destroy");
  add_method<tp_client_poll>(library, "client_poll");
  add_method<tp_client_disconnect>(library, "client_disconnect");
  add_method<tp_client_get_status>(library, "client_get_status");
  add_method<tp_client_get_stats>(library, "client_get_stats");
  add_method<tp_client_simulate>(library, "client_simulate");
  add_method<tp_client_level_loaded>(library, "client_level_loaded");
  add_method<tp_client_get_mesh>(library, "client_get_mesh");
  add_method<tp_client_set_mesh>(library, "client_set_mesh");
  add_method<tp_client_get_shape>(library, "client_get_shape");
  add_method<tp_declaration_count>(library, "declaration_count");
  add_method<tp_declaration_get>(library, "declaration_get");
  add_method<tp_event_get>(library, "event_get");
  add_method<tp_event_member>(library, "event_member");
  add_method<tp_actors>(library, "actors");
  add_method<tp_players>(library, "players");
  add_method<tp_items>(library, "items");
  add_method<tp_actor_get>(library, "actor_get");
  add_method<tp_player_get>(library, "player_get");
  add_method<tp_part_get>(library, "part_get");
  add_method<tp_field_get>(library, "field_get");
  add_method<tp_control>(library, "control");
  add_method<tp_send_event>(library, "send_event");
  add_method<tp_request>(library, "request");
  add_method<tp_predicted_field_get>(library, "predicted_field_get");
  add_method<tp_replay_seek>(library, "replay_seek");
  add_method<tp_replay_set_paused>(library, "replay_set_paused");
  add_method<tp_replay_set_speed>(library, "replay_set_speed");
  add_method<tp_pools_destroy>(library, "pools_destroy");
  add_method<tp_pools_warm>(library, "pools_warm");
  add_method<tp_pools_update>(library, "pools_update");
  add_method<tp_pools_get_stats>(library, "pools_get_stats");
  add_method<tp_scene_create_with>(library, "scene_create_with");
  add_method<tp_scene_destroy>(library, "scene_destroy");
  add_method<tp_pools_clear>(library, "pools_clear");
  add_method<tp_scene_update>(library, "scene_update");
  add_method<tp_scene_object_of>(library, "scene_object_of");
  add_method<tp_scene_play>(library, "scene_play");
  add_method<tp_scene_stop>(library, "scene_stop");
  add_method<tp_walk_defaults>(library, "walk_defaults");
  add_method<tp_step_input>(library, "step_input");
  add_method<tp_step_get>(library, "step_get");
  add_method<tp_step_set>(library, "step_set");
  add_method<tp_step_walk>(library, "step_walk");
  add_method<tp_step_teleport>(library, "step_teleport");
  add_method<tp_step_activate>(library, "step_activate");
  add_method<tp_step_pawn>(library, "step_pawn");
  add_method<tp_step_tick>(library, "step_tick");
  add_method<tp_step_random>(library, "step_random");
  add_method<tp_step_socket>(library, "step_socket");
  add_method<tp_step_world_get>(library, "step_world_get");
  add_method<tp_step_ray>(library, "step_ray");
  add_method<tp_step_sweep>(library, "step_sweep");
  add_method<tp_step_move_by>(library, "step_move_by");
  add_method<tp_step_raise>(library, "step_raise");
  add_method<tp_last_error>(library, "last_error");
  add_method<tp_now>(library, "now");
  add_method<tp_cause_name>(library, "cause_name");
  add_method<tp_reason_name>(library, "reason_name");
  add_method<tp_exact_sin>(library, "exact_sin");
  add_method<tp_exact_cos>(library, "exact_cos");
  add_method<tp_exact_atan2>(library, "exact_atan2");
  add_method<create_pools>(library, "pools_create");
  add_method<add_step>(library, "schema_step");
  add_method<get_last_result>(library, "last_result");
  add_method<step_state>(library, "step_state");
  add_method<set_step_state>(library, "step_set_state");
  add_method<step_counter>(library, "step_counter");
}

void initialize(void* library, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  const StringName name(kClassName);
  GDExtensionClassCreationInfo5 info{};
  info.is_abstract = info.is_exposed = 1;
  interface<GDExtensionInterfaceClassdbRegisterExtensionClass5>("classdb_register_extension_class5")(
      library, name.get(), StringName("Object").get(), &info);
  add_methods(library);
  for_each_constant([&](const char* constant, std::int64_t value) {
    interface<GDExtensionInterfaceClassdbRegisterExtensionClassIntegerConstant>(
        "classdb_register_extension_class_integer_constant")(library, name.get(), StringName("").get(),
                                                             StringName(constant).get(), value, 0);
  });
}

void deinitialize(void* library, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  interface<GDExtensionInterfaceClassdbUnregisterExtensionClass>("classdb_unregister_extension_class")(
      library, StringName(kClassName).get());
}

}  // namespace
}  // namespace tidepool::godot

#ifdef _WIN32
extern "C" __declspec(dllexport)
#else
extern "C" __attribute__((visibility("default")))
#endif
    GDExtensionBool tidepool_godot_init(GDExtensionInterfaceGetProcAddress get_address,
                                        GDExtensionClassLibraryPtr library, GDExtensionInitialization* initialization) {
  using namespace tidepool::godot;
  load_interface(get_address);
  *initialization = {GDEXTENSION_INITIALIZATION_SCENE, library, initialize, deinitialize};
  return 1;
}
