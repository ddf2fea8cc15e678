// The C calls that send inputs and events, and read predictions.
#include "client/c_api/objects.hpp"
#include "common/base/text.hpp"
#include "common/base/wording.hpp"

using namespace tidepool;
using namespace tidepool::c_api;

namespace {

/// `send` takes the client, the description of the input or event, and a value for each of its members.
template <class Desc, class Send>
tp_result send_members(tp_client client, std::vector<Desc> Manifest::*kinds, const char* kind, const tp_member* members,
                       std::size_t count, Send send) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    std::same_as<Desc, EventDesc> ? refuse_unless_in_handler() : refuse_in_callback();
    const std::string name = needed_text(kind, "the name");
    const std::vector<Desc>& all = self.manifest().*kinds;
    const auto desc = std::ranges::find(all, name, &Desc::name);
    if (desc == all.end())
      reject("the game has no input or event " + detail::quote(name) + detail::suggestion(name, detail::names_of(all)));
    const std::vector<Value> values = from_c(array_of(members, count, "members"), name, desc->members, self.manifest());
    unwrap(send(self.client, *desc, std::span<const Value>(values)));
  });
}

constexpr auto kSendNow = [](Client& client, const auto& desc, auto values) { return client.send(desc, values); };

PredictedPawn pawn_of(const ClientObject& self) {
  const std::optional<PredictedPawn> pawn = self.client.predicted_pawn();
  if (!pawn) reject("no pawn is being predicted", TP_STALE_ID);
  return *pawn;
}

}  // namespace

tp_result tp_control(tp_client client, const char* input, const tp_member* members, size_t count) {
  return send_members(client, &Manifest::inputs, input, members, count,
                      [](Client& own, const InputDesc& desc, auto values) { return own.control(desc, values); });
}

tp_result tp_send_input(tp_client client, const char* input, const tp_member* members, size_t count) {
  return send_members(client, &Manifest::inputs, input, members, count, kSendNow);
}

tp_result tp_send_event(tp_client client, const char* event, const tp_member* members, size_t count) {
  return send_members(client, &Manifest::events, event, members, count, kSendNow);
}

tp_result tp_request(tp_client client, const char* name, const tp_member* members, size_t count, double timeout,
                     uint64_t* request) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    refuse_unless_in_handler();
    needed(request, "request") = 0;
    const std::vector<EventDesc>& events = self.manifest().events;
    const auto kind = std::ranges::find(events, needed_text(name, "name"), &EventDesc::name);
    if (kind == events.end() || !is_request(*kind)) reject("the game has no request " + detail::quote(name));
    const std::vector<Value> values =
        from_c(array_of(members, count, "members"), kind->name, std::span(kind->members).subspan(1), self.manifest());
    const Time patience = time_of(timeout != 0 ? timeout : 10, "timeout");
    *request = ++self.last_request;
    const auto done = [&self, id = *request, asked = kind->name](const Result<Message>& reply) {
      self.answers.push_back({id, asked, reply});
    };
    self.client.request(*kind, values, done, patience);
  });
}

tp_result tp_predicted_pawn_get(tp_client client, tp_predicted_pawn* pawn) {
  return with<ClientObject>(client, [&](const ClientObject& self) {
    const PredictedPawn own = pawn_of(self);
    write_struct(
        pawn, {0, to_c(own.position), to_c(own.rotation), to_c(own.velocity), to_c(own.grounded), to_c(own.momentum)},
        "pawn");
  });
}

tp_result tp_predicted_field_get(tp_client client, const char* field, tp_value* value) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const std::string name = needed_text(field, "field");
    needed(value, "value") = found_value(pawn_of(self).value(name), name, self.texts);
  });
}

tp_result tp_prediction_count(tp_client client, size_t* count) {
  return with<ClientObject>(
      client, [&](const ClientObject& self) { needed(count, "count") = self.client.predictions().size(); });
}

tp_result tp_prediction_get(tp_client client, size_t index, tp_prediction* prediction) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const Prediction& own = at_index(self.client.predictions(), index);
    write_struct(
        prediction,
        {0, static_cast<uint64_t>(own.id), self.name_of(own.pool), own.actor.bits(), own.age, to_c(own.transform)},
        "prediction");
  });
}
