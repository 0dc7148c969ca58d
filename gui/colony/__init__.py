"""The Colony view: the latent behaviours of many ants over many days."""
