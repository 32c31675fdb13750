gapless_layer(comm USES gapless_kernels)
