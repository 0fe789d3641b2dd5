"""The stages of a study, and the runner that orders them."""
