gapless_layer(loading USES gapless_backends)
