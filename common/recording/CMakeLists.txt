target_sources(tidepool_common PRIVATE chunk.cpp file_sink.cpp reader.cpp writer.cpp)
