"""The latent behaviours of a colony (Kafsi et al. 2016), from its counts."""
