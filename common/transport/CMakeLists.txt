target_sources(tidepool_common PRIVATE
  faulty_transport.cpp
  memory/lane.cpp
  memory/link_end.cpp
  memory/memory_link.cpp
  udp/address.cpp
  udp/door.cpp
  udp/udp.cpp
  udp/peer_slot.cpp
  udp/screen.cpp
  udp/udp_transport.cpp)
tidepool_uses(tidepool_common tidepool_enet)
