models:
  - name: int_evidence_blocks
    description: Each `block_id` as the chart review or the error rates write it, with the block that it names. An unknown one stops the build.
  - name: int_chart_review
    description: One answer per reviewed person and block. Conflicting answers stop the build.
