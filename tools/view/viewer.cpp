#include "tools/view/viewer.hpp"

#include "tools/view/hud.hpp"
#include "tools/view/painter.hpp"
#include "tools/view/replay_bar.hpp"

namespace tidepool::view {

Viewer::Viewer(Client client, const Settings& settings, std::string source)
    : settings_(settings), source_(std::move(source)) {
  restart(std::move(client));
}

void Viewer::restart(Client client) {
  session_ = std::make_unique<Session>(std::move(client));
  simulated_ = {};
  settings_.inspected = {};
}

bool Viewer::frame(const FrameInput& frame_input, Time now) {
  const float seconds = std::min(std::chrono::duration<float>(now - std::exchange(last_frame_, now)).count(), 0.25F);
  camera_.resize(frame_input.size);
  if (std::exchange(simulated_, settings_.faults()) != settings_.faults()) session_->client().simulate(simulated_);

  session_->poll(now);
  intent_ = intent_of(frame_input);
  session_->control(intent_);
  session_->show();

  take_switches(frame_input);
  move_camera(frame_input, seconds);
  paint_world(*session_, camera_, settings_, camera_.to_world(frame_input.pointer));
  show_inspector(*session_, settings_, show_hud(*session_, frame_input.all_scores));
  if (settings_.panels) show_debug_panels(*session_, settings_, forms_);
  if (Replay* replay = session_->client().replay()) show_replay_bar(*replay, frame_input.replay);
  return show_notice(*session_, source_);
}

void Viewer::take_switches(const FrameInput& frame_input) {
  constexpr float kReachPixels = 14;
  settings_.panels = settings_.panels != frame_input.toggle_panels;
  settings_.free_camera = settings_.free_camera != frame_input.toggle_camera;
  settings_.server_pawn = settings_.server_pawn != frame_input.toggle_server_pawn;
  if (frame_input.escape) settings_.inspected = {};
  if (frame_input.right_clicked || (frame_input.clicked && (settings_.free_camera || session_->bindings().empty()))) {
    settings_.inspected = session_->actor_at(camera_.to_world(frame_input.pointer), kReachPixels / camera_.scale());
  }
}

PlayerIntent Viewer::intent_of(const FrameInput& frame_input) {
  if (settings_.free_camera) return {.target = intent_.target, .aim = intent_.aim};
  PlayerIntent intent = frame_input.intent;
  const std::optional<ActorView> pawn = session_->client().pawn();
  const Vec3 from = pawn ? pawn->render_transform().position : camera_.to_world(camera_.middle());
  const Vec3 way = flat(camera_.to_world(frame_input.pointer) - from);
  intent.target = from + way;
  intent.aim = std::atan2(way.y, way.x);
  return intent;
}

void Viewer::move_camera(const FrameInput& frame_input, float seconds) {
  constexpr float kPixelsASecond = 500;
  const Client& client = session_->client();
  if (const std::optional<ActorView> pawn = client.viewed_pawn(); pawn && !settings_.free_camera) {
    camera_.zoom(frame_input.wheel, camera_.middle());
    camera_.follow(pawn->render_transform().position, seconds);
    walk_is_held_ = true;
    return;
  }
  walk_is_held_ = walk_is_held_ && frame_input.intent.walk != Vec3{};
  const Vec3 walk = walk_is_held_ ? Vec3{} : frame_input.intent.walk * (kPixelsASecond * seconds);
  camera_.zoom(frame_input.wheel, frame_input.pointer);
  camera_.drag({frame_input.drag.x - walk.x, frame_input.drag.y + walk.y});
  if (client.manifest() != nullptr) camera_.keep_within(client.manifest()->bounds);
}

}  // namespace tidepool::view
