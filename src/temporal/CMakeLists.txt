gapless_layer(temporal USES gapless_kernels)
