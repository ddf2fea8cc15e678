# What needs no window.
tidepool_library(tidepool_view_model
  bindings.cpp
  camera.cpp
  captions.cpp
  level_map.cpp
  meters.cpp
  session.cpp
  sprites.cpp)
target_link_libraries(tidepool_view_model PUBLIC tidepool::client)

tidepool_program(tidepool-view
  canvas.cpp
  event_forms.cpp
  hud.cpp
  main.cpp
  options.cpp
  painter.cpp
  renderer.cpp
  replay_bar.cpp
  tools.cpp
  viewer.cpp
  widgets.cpp
  window.cpp)
target_link_libraries(tidepool-view PRIVATE tidepool_view_model PkgConfig::TidepoolView CLI11::CLI11)
