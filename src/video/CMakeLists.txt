gapless_layer(video
  SOURCES
    background.cpp frame_sinks.cpp generate_video.cpp motion.cpp noise.cpp scene.cpp
    separate_video.cpp separator.cpp video_page.cpp
  USES gapless_pictures gapless_robust
  PRIVATE fmt::fmt gapless_backends gapless_pursuit gapless_report)
