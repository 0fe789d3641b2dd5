models:
  - name: int_noise_current_inputs
    description: &current A view with one checksum per host model that the study reads.
  - name: int_noise_built_inputs
    description: &built The same checksums when the marts were built. The Python stages refuse marts whose checksums differ.
  - name: int_icu_current_inputs
    description: *current
  - name: int_icu_built_inputs
    description: *built
