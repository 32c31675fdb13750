gapless_layer(privacy
  SOURCES
    agreement.cpp audit.cpp fill_rules.cpp key.cpp key_file.cpp mask.cpp mixer.cpp projection.cpp
    public_vectors.cpp unmask.cpp
  USES gapless_crypto gapless_kernels gapless_survey
  PRIVATE gapless_backends gapless_large gapless_store Eigen3::Eigen fmt::fmt)
