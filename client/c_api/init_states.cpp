// The C calls for init states.
#include "tidepool/init_states.hpp"

#include "client/c_api/objects.hpp"

using namespace tidepool;
using namespace tidepool::c_api;

namespace {

template <class Work>
tp_result with_states(tp_client client, Work work) {
  return with<ClientObject>(client, [&](ClientObject& self) { work(self.client.init_states()); });
}

template <class Work>
tp_result with_feature(tp_client client, tp_id actor, const char* feature, Work work) {
  return with_states(client,
                     [&](InitStates& states) { work(states, ActorId(actor), needed_text(feature, "feature")); });
}

std::vector<std::string> state_names(const char* const* states, std::size_t count) {
  std::vector<std::string> names;
  for (const char* state : array_of(states, count, "the chain")) names.push_back(needed_text(state, "a state"));
  return names;
}

auto call_with_step(auto* function, void* user, const InitStep& step) {
  const std::string feature(step.feature), from(step.from), to(step.to);
  const tp_init_step shown{step.actor.bits(), feature.c_str(), from.c_str(), to.c_str(), ""};
  if constexpr (std::same_as<decltype(function), tp_init_function>) {
    call_handler(function, user, &shown);
  } else {
    return call_back(function, user, &shown);
  }
}

}  // namespace

tp_result tp_init_set_chain(tp_client client, const char* const* states, size_t count) {
  return with_states(client, [&](InitStates& own) { unwrap(own.set_chain(state_names(states, count))); });
}

tp_result tp_init_define(tp_client client, const tp_feature* feature, uint32_t* id) {
  return with_states(client, [&](InitStates& states) {
    needed(id, "id") = 0;
    const tp_feature given = read_struct(feature, "feature");
    const auto gate = [given](const InitStep& step) {
      const char* reason = call_with_step(given.gate, given.user, step);
      return reason != nullptr ? Gate::wait_for(reason) : Gate::open();
    };
    const auto handler = [given](const InitStep& step) { call_with_step(given.handler, given.user, step); };
    *id = static_cast<uint32_t>(unwrap(states.define({needed_text(given.name, "name"), given.coordinates != 0,
                                                      state_names(given.chain, given.chain_length), gate, handler})));
  });
}

tp_result tp_init_add(tp_client client, tp_id actor, uint32_t id) {
  return with_states(client, [&](InitStates& states) { unwrap(states.add(ActorId(actor), FeatureId{id})); });
}

tp_result tp_init_add_to_pool(tp_client client, const char* pool, uint32_t id) {
  return with_states(client,
                     [&](InitStates& states) { unwrap(states.add(PoolId(needed_text(pool, "pool")), FeatureId{id})); });
}

tp_result tp_init_remove(tp_client client, tp_id actor, const char* feature) {
  return with_feature(client, actor, feature, [](InitStates& states, ActorId id, const std::string& name) {
    if (!states.remove(id, name)) reject("the actor does not have that feature", TP_STALE_ID);
  });
}

tp_result tp_init_listen(tp_client client, tp_init_function function, void* user) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    if (function == nullptr) reject("function is null");
    const auto listener = [function, user](const InitStep& step) { call_with_step(function, user, step); };
    self.init_listeners.push_back(unwrap(self.client.init_states().listen({}, listener)));
  });
}

tp_result tp_init_try_step(tp_client client, tp_id actor, const char* feature, tp_bool* stepped) {
  return with_feature(client, actor, feature, [&](InitStates& states, ActorId id, const std::string& name) {
    const bool taken = states.try_step(id, name);
    if (stepped != nullptr) *stepped = to_c(taken);
  });
}

tp_result tp_init_continue(tp_client client, tp_id actor, const char* feature) {
  return with_feature(client, actor, feature,
                      [](InitStates& states, ActorId id, const std::string& name) { states.continue_chain(id, name); });
}

tp_result tp_init_retry(tp_client client, tp_id actor) {
  return with_states(client,
                     [&](InitStates& states) { actor != 0 ? states.retry(ActorId(actor)) : states.retry_all(); });
}

tp_result tp_init_state(tp_client client, tp_id actor, const char* feature, const char** state) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    needed(state, "state") =
        self.texts.keep(self.client.init_states().state(ActorId(actor), needed_text(feature, "feature")));
  });
}

tp_result tp_init_reached(tp_client client, tp_id actor, const char* feature, const char* state, tp_bool* reached) {
  return with_feature(client, actor, feature, [&](const InitStates& states, ActorId id, const std::string& name) {
    needed(reached, "reached") = to_c(states.reached(id, name, needed_text(state, "state")));
  });
}

tp_result tp_init_all_reached(tp_client client, tp_id actor, const char* state, const char* except, tp_bool* reached) {
  return with_states(client, [&](const InitStates& states) {
    needed(reached, "reached") =
        to_c(states.all_reached(ActorId(actor), needed_text(state, "state"), text_or_empty(except)));
  });
}

tp_result tp_init_ready(tp_client client, tp_id actor, tp_bool* ready) {
  return with_states(client,
                     [&](const InitStates& states) { needed(ready, "ready") = to_c(states.ready(ActorId(actor))); });
}

tp_result tp_init_waits(tp_client client, tp_id actor, tp_init_function function, void* user) {
  return with_states(client, [&](const InitStates& states) {
    if (function == nullptr) reject("function is null");
    for (const ActorId each : actor != 0 ? std::vector{ActorId(actor)} : states.waiting()) {
      for (const auto& [id, feature, state, next, reason] : states.waits(each)) {
        const tp_init_step wait{id.bits(), feature.c_str(), state.c_str(), next.c_str(), reason.c_str()};
        call_back(function, user, &wait);
      }
    }
  });
}
