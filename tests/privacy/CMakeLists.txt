gapless_test(privacy
  SOURCES agreement_test.cpp key_test.cpp mixer_test.cpp
  USES gapless_backends gapless_privacy gapless_table)
