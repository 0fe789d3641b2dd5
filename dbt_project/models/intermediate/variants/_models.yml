models:
  - name: int_variants
    description: One row per variant, and per finding replicate.
  - name: int_variant_blocks
    description: One row per variant and block, with its draw keys.
  - name: int_block_strata
    description: One row per block and stratum (cases or controls), with the number of members who have the block.
  - name: int_variant_rates
    description: One row per variant, block and stratum, with its false-negative and false-positive rates.
  - name: int_cell_changes
    description: One row per drawn cell of a variant. `lost_bits` apply to recorded blocks, and `gained_bits` to absent ones.
