gapless_layer(service
  SOURCES
    arrays.cpp capacity.cpp checksum.cpp completion.cpp gate.cpp job_admission.cpp job_board.cpp
    job_options.cpp job_routes.cpp job_status.cpp lean_fill.cpp metrics.cpp published_vectors.cpp
    remote_fill.cpp remote_terms.cpp returned_estimator.cpp round_trip.cpp server.cpp
    server_link.cpp upload.cpp withholding.cpp workers.cpp
  USES gapless_http gapless_io
  PRIVATE gapless_backends gapless_large gapless_meeting gapless_privacy gapless_report
          fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB)
