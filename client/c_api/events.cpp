// The C calls that read the last poll's events.
#include "client/c_api/objects.hpp"

using namespace tidepool;
using namespace tidepool::c_api;

namespace {

const char* name_in(const Event& event, ClientObject& self) {
  if (event.kind == EventKind::game_event) return self.texts.keep(event.message.name());
  if (event.kind == EventKind::change) return self.texts.keep(event.field_name);
  if (event.prediction.pool) return self.name_of(event.prediction.pool);
  return self.texts.keep(!event.list_name.empty() ? event.list_name : event.actor.pool_name());
}

/// Null if the index is that of one of the client's own events, or of nothing.
const Answer* answer_at(const ClientObject& self, std::size_t index) {
  const std::size_t first = self.client.events().size();
  return index >= first && index - first < self.answers.size() ? &self.answers[index - first] : nullptr;
}

tp_event event_of(const Answer& answer, ClientObject& self) {
  tp_event event{};
  event.kind = TP_EVENT_ANSWER;
  event.tick = self.client.tick();
  event.name = self.texts.keep(answer.name);
  event.request = answer.request;
  event.error = answer.reply ? "" : self.texts.keep(answer.reply.error().message);
  event.result = answer.reply ? tp_result{TP_OK} : static_cast<tp_result>(answer.reply.error().code);
  return event;
}

}  // namespace

tp_result tp_event_get(tp_client client, size_t index, tp_event* event) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    if (const Answer* answer = answer_at(self, index)) return write_struct(event, event_of(*answer, self), "event");
    const Event& own = at_index(self.client.events(), index);
    const std::span items = own.items.empty() ? std::span<const tp_id>() : self.keep_ids(index, "$event", own.items);
    const PredictionId prediction = own.prediction.pool ? own.prediction.id : own.actor.prediction();
    write_struct(event,
                 {.size = 0,
                  .kind = static_cast<int32_t>(own.kind),
                  .cause = static_cast<int32_t>(own.cause),
                  .tick = own.tick,
                  .actor = own.actor.id().bits(),
                  .player = own.player.id().bits(),
                  .name = name_in(own, self),
                  .items = items.data(),
                  .item_count = items.size(),
                  .list_size = own.size,
                  .prediction = static_cast<uint64_t>(prediction),
                  .was = to_c(own.was, self.texts),
                  .now = to_c(own.now, self.texts),
                  .request = 0,
                  .error = "",
                  .result = TP_OK},
                 "event");
  });
}

tp_result tp_event_member(tp_client client, size_t index, const char* member, tp_value* value) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const std::string name = needed_text(member, "member");
    const Answer* answer = answer_at(self, index);
    const Message message = answer != nullptr ? unwrap(answer->reply) : at_index(self.client.events(), index).message;
    needed(value, "value") = found_value(message.value(name), name, self.texts);
  });
}
