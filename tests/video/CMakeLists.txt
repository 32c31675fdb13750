gapless_test(video SOURCES video_test.cpp USES gapless_backends gapless_video)
