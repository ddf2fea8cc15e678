// The controls of a replay.
#include "client/c_api/objects.hpp"
#include "common/base/ticks.hpp"

using namespace tidepool;
using namespace tidepool::c_api;

namespace {

template <class Work>
tp_result with_replay(tp_client client, Work work) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    if (self.client.replay() == nullptr) reject("that client is live, and plays no recording");
    work(*self.client.replay());
  });
}

}  // namespace

tp_result tp_replay_get_status(tp_client client, tp_replay_status* status) {
  return with_replay(client, [&](const Replay& replay) {
    const RecordingInfo& info = replay.info();
    write_struct(status,
                 {0, detail::to_seconds(replay.position()), detail::to_seconds(info.length), replay.speed(),
                  info.started.time_since_epoch().count(), to_c(replay.paused()), to_c(replay.seeking()),
                  to_c(replay.at_end()), to_c(info.whole_world), to_c(info.cut_short)},
                 "status");
  });
}

tp_result tp_replay_seek(tp_client client, double position) {
  return with_replay(client, [&](Replay& replay) { replay.seek(time_of(position, "position")); });
}

tp_result tp_replay_set_paused(tp_client client, tp_bool paused) {
  return with_replay(client, [&](Replay& replay) { replay.set_paused(paused != 0); });
}

tp_result tp_replay_set_speed(tp_client client, double speed) {
  return with_replay(client, [&](Replay& replay) { unwrap(replay.set_speed(speed)); });
}

tp_result tp_replay_step(tp_client client) {
  return with_replay(client, [](Replay& replay) { replay.step(); });
}

tp_result tp_replay_set_holds_at_end(tp_client client, tp_bool holds) {
  return with_replay(client, [&](Replay& replay) { replay.set_holds_at_end(holds != 0); });
}
