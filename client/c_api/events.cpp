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

}  // namespace

tp_result tp_event_get(tp_client client, size_t index, tp_event* event) {
  return with<ClientObject>(client, [&](ClientObject& self) {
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
                  .now = to_c(own.now, self.texts)},
                 "event");
  });
}

tp_result tp_event_member(tp_client client, size_t index, const char* member, tp_value* value) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const std::string name = needed_text(member, "member");
    needed(value, "value") = found_value(at_index(self.client.events(), index).message.value(name), name, self.texts);
  });
}
