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

bool Viewer::frame(const Hands& hands, Time now) {
  const float seconds = std::min(std::chrono::duration<float>(now - std::exchange(last_frame_, now)).count(), 0.25F);
  camera_.resize(hands.size);
  if (std::exchange(simulated_, settings_.faults()) != settings_.faults()) session_->client().simulate(simulated_);

  session_->poll(now);
  gesture_ = gesture_of(hands);
  session_->control(gesture_);
  session_->show();

  take_switches(hands);
  move_camera(hands, seconds);
  paint_world(*session_, camera_, settings_, camera_.to_world(hands.pointer));
  show_inspector(*session_, settings_, show_hud(*session_, hands.all_scores));
  if (settings_.panels) show_tools(*session_, settings_, forms_);
  if (Replay* replay = session_->client().replay()) show_replay_bar(*replay);
  return show_notice(*session_, source_);
}

void Viewer::take_switches(const Hands& hands) {
  constexpr float kReachPixels = 14;
  settings_.panels = settings_.panels != hands.toggle_panels;
  settings_.free_camera = settings_.free_camera != hands.toggle_camera;
  settings_.server_pawn = settings_.server_pawn != hands.toggle_server_pawn;
  if (hands.escape) settings_.inspected = {};
  if (hands.right_clicked || (hands.clicked && (settings_.free_camera || session_->bindings().empty()))) {
    settings_.inspected = session_->actor_at(camera_.to_world(hands.pointer), kReachPixels / camera_.scale());
  }
}

Gesture Viewer::gesture_of(const Hands& hands) {
  if (settings_.free_camera) return {.target = gesture_.target, .aim = gesture_.aim};
  Gesture gesture = hands.gesture;
  const std::optional<ActorView> pawn = session_->client().pawn();
  const Vec3 from = pawn ? pawn->render_transform().position : camera_.to_world(camera_.middle());
  const Vec3 way = flat(camera_.to_world(hands.pointer) - from);
  gesture.target = from + way;
  gesture.aim = std::atan2(way.y, way.x);
  return gesture;
}

void Viewer::move_camera(const Hands& hands, float seconds) {
  constexpr float kPixelsASecond = 500;
  const Client& client = session_->client();
  if (const std::optional<ActorView> pawn = client.pawn(); pawn && !settings_.free_camera) {
    camera_.zoom(hands.wheel, camera_.middle());
    camera_.follow(pawn->render_transform().position, seconds);
    return;
  }
  const Vec3 walk = hands.gesture.walk * (kPixelsASecond * seconds);
  camera_.zoom(hands.wheel, hands.pointer);
  camera_.drag({hands.drag.x - walk.x, hands.drag.y + walk.y});
  if (client.manifest() != nullptr) camera_.keep_within(client.manifest()->bounds);
}

}  // namespace tidepool::view
