target_sources(tidepool_client PRIVATE director.cpp local_pools.cpp object_pool.cpp scene.cpp stage.cpp)
