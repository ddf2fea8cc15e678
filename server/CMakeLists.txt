add_subdirectory(config)

tidepool_library(tidepool_server
  game/reload.cpp
  game/resolve_levels.cpp
  game/server.cpp
  input/step_system.cpp
  network/network_thread.cpp
  network/queued_transport.cpp
  query/box_tree.cpp
  query/queries.cpp
  query/rewind_history.cpp
  query/spatial_index.cpp
  replication/client_replicator.cpp
  replication/congestion.cpp
  replication/dependent_regions.cpp
  replication/event_channel.cpp
  replication/event_router.cpp
  replication/frame_assembler.cpp
  replication/frame_writer.cpp
  replication/grid.cpp
  replication/interest_assigner.cpp
  replication/interest_set.cpp
  replication/lossless_fast_path.cpp
  replication/packet_workers.cpp
  replication/page_table.cpp
  replication/path_mtu.cpp
  replication/publisher.cpp
  replication/redundancy.cpp
  replication/reference_filter.cpp
  replication/replicator.cpp
  replication/segment_fitter.cpp
  replication/send_scheduler.cpp
  replication/sent_packet_window.cpp
  replication/subscription_table.cpp
  session/abuse_limiter.cpp
  session/admission.cpp
  session/event_receiver.cpp
  session/input_receiver.cpp
  session/link_monitor.cpp
  session/match_announcer.cpp
  session/match_request.cpp
  session/recorder.cpp
  session/session_closer.cpp
  session/session_resumer.cpp
  session/session_table.cpp
  session/sessions.cpp
  session/token_validator.cpp
  web/message_stream.cpp
  web/web_policy.cpp
  world/actor.cpp
  world/actor_pool.cpp
  world/audience.cpp
  world/bot_inputs.cpp
  world/by_name.cpp
  world/effects.cpp
  world/event_queue.cpp
  world/fields.cpp
  world/input_queue.cpp
  world/job_queue.cpp
  world/levels.cpp
  world/lists.cpp
  world/matches.cpp
  world/memory.cpp
  world/moving_actors.cpp
  world/part_system.cpp
  world/parts.cpp
  world/placement.cpp
  world/player.cpp
  world/players.cpp
  world/pool_rebuild.cpp
  world/system_list.cpp
  world/tick.cpp
  world/timers.cpp
  world/world.cpp
  world/world_handle.cpp
  world/world_state.cpp)
add_library(tidepool::server ALIAS tidepool_server)
target_link_libraries(tidepool_server PUBLIC tidepool_common tidepool_config)
tidepool_uses(tidepool_server tidepool_boost tidepool_sodium Threads::Threads)
# Asio includes the system's headers, whose macros must not reach other sources.
set_source_files_properties(web/web_policy.cpp web/websocket.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# No fuzz target needs them, and they are slow to compile.
if(NOT TIDEPOOL_FUZZ)
  target_sources(tidepool_server PRIVATE web/websocket.cpp)
  add_subdirectory(http)
  add_subdirectory(host)
endif()
