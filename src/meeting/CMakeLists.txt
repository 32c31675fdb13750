gapless_layer(meeting
  SOURCES attendance.cpp federate.cpp meeting.cpp meetings.cpp wire.cpp
  USES gapless_federation gapless_http
  PRIVATE gapless_table gapless_scale fmt::fmt nlohmann_json::nlohmann_json)
