gapless_layer(pursuit USES gapless_kernels)
